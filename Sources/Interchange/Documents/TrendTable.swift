import Services

extension Trend {
  /// The JSON's rows as lines of CSV, with a header.
  package var csvLines: [String] {
    [CSVText.row(["query,period,count,total,share,coverage,thin"])]
      + rows.map { row in
        CSVText.row([
          CSVText.field(row.query), row.period.name, String(row.count), String(row.period.total),
          String(row.share),
          row.period.coverage.rawValue, String(row.period.isThin),
        ])
      }
  }
}
