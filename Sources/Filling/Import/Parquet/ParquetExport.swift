import Basics
import HackerNews
import Platform

/// Writes items as one Parquet file, with Firebase's names and each comment's story.
package enum ParquetExport {
  private static let sql = """
    COPY (
      SELECT id, type, "by", to_timestamp(time) AS time, title, url, text, score, descendants, parent, story, poll,
        parts, kids, coalesce(dead, false) AS dead, coalesce(deleted, false) AS deleted
      FROM read_json(\(DuckDB.input), format = 'newline_delimited', columns = {
        id: 'BIGINT', type: 'VARCHAR', "by": 'VARCHAR', time: 'BIGINT', title: 'VARCHAR', url: 'VARCHAR',
        text: 'VARCHAR', score: 'INTEGER', descendants: 'INTEGER', parent: 'BIGINT', story: 'BIGINT',
        poll: 'BIGINT', parts: 'BIGINT[]', kids: 'BIGINT[]', dead: 'BOOLEAN', deleted: 'BOOLEAN'})
    ) TO \(DuckDB.output) (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)
    """

  /// `items` is to call its argument with each of them.
  package static func write(to output: Output, items: ((Item) throws -> Void) throws -> Void) throws {
    let duckDB = try DuckDB()
    let (readingEnd, writingEnd) = try makePipe()
    var openEnds = [readingEnd, writingEnd]
    defer { for end in openEnds { close(end) } }
    try duckDB.run(sql, input: readingEnd, output: output.descriptor) {
      close(readingEnd)
      openEnds = []
      defer { close(writingEnd) }
      let lines = Output(descriptor: writingEnd, name: "to DuckDB")
      try items { item in
        var object = item.firebaseJSON
        object.add("story", item.story)
        try lines.line(object.jsonBytes)
      }
      try lines.flush()
    }
  }
}
