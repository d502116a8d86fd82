import Services

extension Trend {
  /// The JSON's rows as lines of CSV, with a header.
  package var csvLines: [String] {
    [CSVText.row(["query,period,count,total,share,coverage,thin,first_day,last_day"])]
      + rows.map { row in
        CSVText.row([
          CSVText.field(row.query), row.period.name, String(row.count), String(row.period.total),
          String(row.share),
          row.period.coverage.rawValue, String(row.period.isThin), row.period.days.lowerBound.description,
          row.period.days.upperBound.description,
        ])
      }
  }
}

extension [TopRow] {
  package var csvLines: [String] {
    [CSVText.row(["name,count,points"])]
      + map { CSVText.row([CSVText.field($0.name), String($0.count), String($0.points)]) }
  }
}

package enum TrendFormat: String, CaseIterable {
  case csv, svg

  package func lines(of trend: Trend) -> [String] {
    self == .csv ? trend.csvLines : TrendPicture(trend).lines
  }
}
