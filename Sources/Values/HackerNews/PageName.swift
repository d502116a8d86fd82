import Basics
import Characters

/// The parts of an address that say which page it is.
///
/// The search index holds a hash of `text`, so any change here needs a new `TermsVersion`.
package struct PageName {
  private static let trackers: Set<String> = [
    "fbclid", "gclid", "dclid", "msclkid", "yclid", "igshid", "mc_cid", "mc_eid", "ref", "ref_src", "ref_url",
    "_hsenc", "_hsmi", "mkt_tok", "smid", "si",
  ]

  private var site: String
  private var path: String
  private var parameters: [String]
  /// Only `canonical` makes it part of the name.
  private let route: String?

  /// Leaves out the scheme, "www.", the fragment, the commonest trackers, and a trailing slash or the punctuation of
  /// a sentence around the link.
  package init(_ address: WebAddress) {
    site = address.site
    path = address.path
    route = address.route
    parameters = address.parameters.map(Self.trimmed).filter { !Self.isTracker(Self.name(of: $0)) }
  }

  package var text: String {
    Self.trimmed(site + path) + (parameters.isEmpty ? "" : "?" + parameters.sorted().joined(separator: "&"))
  }

  private static func isTracker(_ name: String) -> Bool {
    name.isEmpty || name.hasPrefix("utm_") || trackers.contains(name)
  }

  private static func name(of parameter: String) -> String { parameter.prefix { $0 != "=" }.lowercased() }

  private static func trimmed(_ text: String) -> String {
    text.withBytes { bytes in
      let lastKept = bytes.lastIndex { !"/.,;:!?)]>\"'".utf8.contains($0) } ?? -1
      return lastKept == bytes.count - 1 ? text : String(bytes: bytes.prefix(lastKept + 1))
    }
  }
}

extension PageName {
  /// Decoding these would change where the address's parts begin.
  private static let delimiters = "/?&=#%+"
  private static let editionLabels: Set<Substring> = ["www", "m", "mobile", "amp"]
  private static let aliases = [
    "x.com": "twitter.com", "old.reddit.com": "reddit.com", "np.reddit.com": "reddit.com",
    "online.wsj.com": "wsj.com", "youtube-nocookie.com": "youtube.com",
  ]
  /// Parameters that choose no page on any site.
  private static let campaignParameters: Set<String> = [
    "_r", "smtyp", "emc", "pagewanted", "single_page", "currentpage", "unlocked_article_code", "ncid", "mbid",
    "cmpid", "ocid", "fsrc", "hpid", "srnd", "sref", "reflink", "no-ist", "hn", "sr_share", "guccounter",
    "guce_referrer", "guce_referrer_sig", "__twitter_impression", "wt.mc_id", "wt.nav", "at_medium",
    "at_campaign", "amp", "outputtype", "igsh",
  ]
  /// Parameters that choose no page where the path already names an article.
  private static let referralParameters: Set<String> = [
    "source", "src", "mod", "partner", "cmp", "hp", "share", "via", "referrer", "referer", "gi", "sk", "trk",
  ]
  /// Sites that add too many parameters to list, none of which chooses an article.
  private static let publishers = [
    "nytimes.com", "wsj.com", "washingtonpost.com", "theguardian.com", "bloomberg.com", "ft.com",
    "economist.com", "theatlantic.com", "newyorker.com", "wired.com", "reuters.com", "latimes.com", "bbc.com",
    "bbc.co.uk", "cnn.com", "forbes.com", "businessinsider.com", "techcrunch.com", "medium.com",
    "substack.com",
  ]

  /// The same page without its percent escapes, its mobile or AMP edition, and what publishers add to its links.
  package var canonical: PageName {
    var name = cachedPage ?? self
    name.path = Self.trimmed(name.path.percentDecoded(keeping: Self.delimiters))
    name.leaveEdition()
    name.dropIdleParameters()
    name.followRoute()
    name.nameVideo()
    name.nameTweet()
    return name
  }

  /// The page that an address of Google's AMP cache stands for.
  private var cachedPage: PageName? {
    let folders =
      site == "google.com" ? ["/amp/"] : site.hasSuffix(".cdn.ampproject.org") ? ["/c/", "/v/"] : []
    guard let rest = folders.lazy.compactMap(path.removingPrefix).first else { return nil }
    return WebAddress("https://" + (rest.removingPrefix("s/") ?? rest)).map(PageName.init)
  }

  /// Whether the path has a headline's words or a date in it.
  private var namesArticle: Bool {
    path.withBytes { bytes in
      let segments = bytes.split { $0 == "/" }
      let hasYear = segments.dropLast().contains { $0.count == 4 && $0.allSatisfy(\.isDigit) }
      return hasYear || segments.contains { segment in segment.count { $0 == "-" } >= 2 }
    }
  }

  private mutating func leaveEdition() {
    if site.utf8.count(where: { $0 == "." }) > 1 {
      let labels = site.split(separator: ".")
      let subdomains = labels.dropLast(2).filter { !Self.editionLabels.contains($0) }
      site = (subdomains + labels.suffix(2)).joined(separator: ".")
    }
    site = Self.aliases[site] ?? site
    // With parameters, an index page is a program that they steer.
    if parameters.isEmpty { path = path.removingSuffix("/index.html") ?? path }
    path = path.removingSuffix(".amp") ?? path
    if site.hasPrefix("bbc."), let (section, rest) = path.cut(at: "/amp/") { path = section + "/" + rest }
    // Without an article in the path, "amp" is a name like any other, as in github.com/amp.
    guard namesArticle else { return }
    path = path.removingSuffix("/amp") ?? path
    path = path.removingSuffix(".amp.html").map { $0 + ".html" } ?? path
    path = path.removingPrefix("/amp/").map { "/" + $0 } ?? path
  }

  private mutating func dropIdleParameters() {
    guard !parameters.isEmpty else { return }
    let isArticle = namesArticle
    let isPublisher = Self.publishers.contains { site == $0 || site.hasSuffix("." + $0) }
    guard !(isArticle && isPublisher) else { return parameters = [] }
    // "&amp;" is how a link looks that was copied from a page's source.
    let unescaped = parameters.map { $0.removingPrefix("amp;") ?? $0 }
    parameters = unescaped.map(Self.decoded).filter { parameter in
      let name = Self.name(of: parameter)
      let isReferral = isArticle && Self.referralParameters.contains(name)
      return !isReferral && !Self.isTracker(name) && !Self.campaignParameters.contains(name)
    }
  }

  private mutating func followRoute() {
    if let route { path += "#" + route.percentDecoded(keeping: Self.delimiters) }
  }

  private mutating func nameVideo() {
    guard site == "youtube.com" || site == "youtu.be" else { return }
    let folders = site == "youtu.be" ? ["/"] : ["/shorts/", "/embed/", "/live/"]
    let inPath = folders.lazy.compactMap(path.removingPrefix).first
    let inParameter = path == "/watch" ? parameters.lazy.compactMap { $0.removingPrefix("v=") }.first : nil
    guard let video = inPath ?? inParameter else { return }
    site = "youtube.com"
    path = "/watch"
    parameters = ["v=" + video]
  }

  /// Its number alone names a tweet: the author's name can change, and "/photo/1" may follow.
  private mutating func nameTweet() {
    guard site == "twitter.com",
      let number = path.cut(at: "/status/")?.after.prefix(while: { $0.isNumber && $0.isPinnedWordCharacter })
        .nonEmpty
    else { return }
    path = "/status/" + number
    parameters = []
  }

  private static func decoded(_ parameter: String) -> String {
    let spaced = String(bytes: parameter.utf8.map { $0 == "+" ? 32 : $0 })
    return trimmed(spaced.percentDecoded(keeping: "&%"))
  }
}
