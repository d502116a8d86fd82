import Services

extension Command {
  static let related = Command(
    name: "related", summary: "List a story's other submissions, mentions and similar stories", forms: ["ID"],
    details:
      "A mention is a comment that links to the thread or to its page. A comment's ID stands for its story.",
    examples: ["related 8863"], activity: "Searching"
  ) {
    Variant(RelatedRequest.self, formats: .documents) { request, context in
      let (story, page) = try context.services.related(request)
      let printer = HitPrinter(context, highestId: page.rows.map(\.entry.item.id).max() ?? 0)
      try context.printResults(titled: "Related to: " + story.name(in: nil), extraColumn: "relation") {
        try context.present(page) { related in
          guard !context.wantsJSON else { return try context.print(json: related) }
          try printer.print(related.hit, under: related.relation.heading, extra: related.relation.rawValue)
        }
      }
    }
  }
}
