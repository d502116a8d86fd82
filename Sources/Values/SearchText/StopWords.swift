/// English words that say nothing about what a title is about.
package enum StopWords {
  private static let all = Set(
    """
    a about after an and are as at be been but by can did do does for from had has have he her his how i if in into \
    is it its just me my no not of on or our out s she so t than that the their them there these they this to up versus vs was \
    we were what when where which who why will with would you your
    """.split(separator: " ").map(String.init))

  package static func contains(_ word: String) -> Bool { all.contains(word) }
}
