import Basics
import Import
import Services

extension Trend {
  package static let formats: [Format] = [.csv, .svg]

  package func lines(as format: Format) -> [String] {
    format == .svg ? TrendPicture(self).lines.map(\.text) : csvLines
  }

  /// The JSON's rows, with a header.
  private var csvLines: [String] {
    [CSVText.row(["query,period,count,total,share,coverage,thin,first_day,last_day"])]
      + rows.map { row in
        CSVText.row([
          CSVText.field(row.query), row.period.name, String(row.count), String(row.period.total),
          String(row.share), row.period.coverage.rawValue, String(row.period.isThin),
          row.period.days.lowerBound.description, row.period.days.upperBound.description,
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
