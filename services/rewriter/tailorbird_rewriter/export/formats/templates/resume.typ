// Sets the lines of an outline. They arrive as JSON strings, which Typst never reads as markup.

#let (lines, theme, paper, language, author, line_height, photo, placings) = json(bytes(sys.inputs.data))
#let accent = rgb(theme.accent_colour)
#let muted = rgb(theme.muted_colour)
#let rule = rgb(theme.rule_colour)
#let margin = theme.margin * 1pt
#let leading = (line_height - 1) * theme.text_size * 1pt
#let on-band = theme.header == "band"

#set document(title: author, author: author)
#set page(width: paper.width * 1pt, height: paper.height * 1pt, margin: (x: margin, y: 0.88 * margin))
#set par(leading: leading)
// Ligatures, hyphenation and added gaps would all change the text that a program extracts.
#set text(
  font: json(bytes(sys.inputs.fonts)),
  size: theme.text_size * 1pt,
  fill: rgb(theme.text_colour),
  lang: language,
  top-edge: 0.8em,
  bottom-edge: -0.2em,
  ligatures: false,
  hyphenate: false,
  cjk-latin-spacing: none,
)
// So would a line break inside "on-call" or an address.
#show regex("[A-Za-z0-9.@:]{1,24}([-/][A-Za-z0-9.@]{1,16}){1,3}"): box
// A line that ends with its sentence would be taken for the end of the paragraph.
#show regex("[A-Za-z0-9]{1,16}[.!?] [A-Z][a-z]{0,16}\\b|\\w[。；]\\w"): box
// A word too long for a line would run off the page.
#show regex("[A-Za-z0-9_]{60,}"): it => it.text.clusters().map(box).join()
#show heading: it => it.body
// Chinese has quotation marks of full width, under the same codes.
#show regex("[“”]"): it => if language == "zh" { text(it, font: "Noto Sans SC") } else { it }

#let cells(line, strong-style: strong, link-colour: accent) = line.cells.map(cell => {
  []
  for span in cell {
    let body = if span.strong { strong-style(span.text) } else { span.text }
    if span.url == "" { body } else { link(span.url, text(fill: link-colour, body)) }
  }
})

#let divider = text(fill: rule)[#h(0.15em) | #h(0.15em)]
#let flowing(line, ..style) = cells(line, ..style).join(divider)

#let row(body, above: theme.space_above_line, sticky: false) = block(
  body,
  width: 100%,
  above: leading + above * 1pt,
  below: 0pt,
  sticky: sticky,
  breakable: true,
)

// As few rows as hold the details, about equally full, so that none is split or left alone.
#let in-rows(details, room) = {
  let width(some) = measure(some.join(divider)).width
  let pack(limit) = details.fold((), (rows, detail) => {
    if rows != () and width(rows.last() + (detail,)) <= limit {
      rows.slice(0, -1) + (rows.last() + (detail,),)
    } else { rows + ((detail,),) }
  })
  let fewest = pack(room).len()
  let limit = (0.6, 0.7, 0.8, 0.9, 1).find(share => pack(share * room).len() == fewest) * room
  pack(limit).map(some => some.join(divider)).join(linebreak())
}

#let contact(line) = layout(room => {
  let details = cells(line, link-colour: if on-band { white } else { accent })
  let size = 0.93 * theme.text_size * 1pt
  let needed(body) = calc.max(measure(text(body, size: size)).width, 1pt)
  let is-narrow(detail) = needed(detail) < room.width * 0.55
  // Details that would just run over are set smaller, and stay one line.
  let fitting = size * 0.995 * (room.width / needed(details.join(divider)))
  set text(size: size, fill: if on-band { white } else { muted })
  set par(leading: leading + 1.5pt)
  if theme.contact_columns > 1 and details.len() > 3 and details.all(is-narrow) {
    grid(columns: theme.contact_columns, column-gutter: 3em, row-gutter: leading + 1pt, ..details)
  } else if fitting >= 8.5pt {
    text(details.join(divider), size: calc.min(size, fitting))
  } else {
    context in-rows(details, room.width)
  }
})

#let header-line(line) = {
  let colour = if on-band { white } else { accent }
  if line.kind == "name" {
    let large(it) = text(it, size: theme.name_size * 1pt, weight: "bold")
    row(text(flowing(line, strong-style: large, link-colour: colour), size: 1.3em, fill: colour))
  } else if line.kind == "headline" {
    row(text(flowing(line, link-colour: colour), size: 1.18em, fill: colour), above: 3.5)
  } else {
    row(contact(line), above: 4)
  }
}

#let header(lines) = {
  let words = align(if theme.header == "center" { center } else { left }, lines.map(header-line).join())
  let body = if photo == none { words } else {
    let height = theme.photo_height * 1pt
    // Pages are counted before the photo is at hand.
    let picture = if photo == () { box(width: height, height: height) } else {
      image(bytes(photo), height: height)
    }
    if on-band { picture = box(picture, stroke: 4pt + white) }
    context {
      let side = measure(picture).width + 16pt
      let columns = (if theme.header == "center" { side } else { 0pt }, 1fr, side)
      grid(columns: columns, align: horizon, [], words, align(right, picture))
    }
  }
  if on-band {
    v(-0.25 * margin)
    let outset = (x: margin, top: 0.63 * margin)
    block(body, width: 100%, fill: accent, outset: outset, inset: (bottom: 0.45 * margin), below: 0pt)
    v(4pt)
  } else { block(body, width: 100%, below: 0pt) }
}

#let title(line) = row(above: theme.space_above_title, sticky: true, {
  let words = heading(text(flowing(line), size: theme.title_size * 1pt, weight: "bold", fill: accent))
  if theme.title == "underlined" {
    block(words, width: 100%, inset: (bottom: 3pt), stroke: (bottom: 0.6pt + rule))
  } else if theme.title == "capitals" {
    let stroke = std.line(length: 100%, stroke: 0.7pt + rule)
    grid(columns: (auto, 1fr), column-gutter: 8pt, align: horizon, upper(words), stroke)
  } else {
    block(words, width: 100%, inset: (x: 8pt, y: 3.5pt), fill: accent.lighten(91%), stroke: (left: 3pt + accent))
  }
  v(1pt)
})

// The last cell is flush right. Of three, the second starts at one place in every entry.
#let spread(line, first-style: it => it) = {
  let parts = cells(line)
  if parts.len() == 3 {
    let least = if line.cells.first().any(span => span.strong) { 17em } else { 11.8em }
    context {
      let first = calc.max(least.to-absolute(), measure(strong(parts.first())).width)
      let fits = first + measure(strong(parts.slice(1).sum())).width + 2em.to-absolute() < paper.width * 1pt - 2 * margin
      grid(columns: (if fits { first } else { auto }, 1fr, auto), column-gutter: 1em, ..parts.map(strong))
    }
  } else {
    grid(columns: (1fr, auto), column-gutter: 1.5em, first-style(parts.first()), text(parts.last(), fill: muted))
  }
}

#let words(line, style: it => it) = {
  if line.is_spread { spread(line, first-style: style) } else { style(flowing(line)) }
}

#let top = lines.filter(line => line.kind in ("name", "headline", "contact"))
#if top != () or photo != none { header(top) }

#let previous = "contact"
#for (place, line) in lines.enumerate().slice(top.len()) {
  let is-set-apart = line.opens_entry and previous != "title"
  let above = if is-set-apart { theme.space_above_entry } else { theme.space_above_line }
  let next = lines.at(place + 1, default: (kind: "title"))
  let leads-on = next.kind != "title" and not next.opens_entry

  if line.kind == "title" {
    title(line)
  } else if line.kind == "heading" {
    row(words(line), above: above, sticky: leads-on)
  } else if line.kind == "subheading" {
    let style(it) = if theme.italic_subheadings { emph(it) } else { text(it, fill: accent) }
    row(words(line, style: style), above: 0.5, sticky: leads-on)
  } else if line.kind == "item" {
    let marker = text(line.marker, fill: accent)
    let item = list(marker: marker, indent: 0.2em, body-indent: 0.55em, block(words(line), width: 100%))
    // A list's last item does not start a page alone.
    let is-last-but-one = next.kind == "item" and lines.at(place + 2, default: (kind: "")).kind != "item"
    row(item, above: above, sticky: is-last-but-one)
  } else {
    // With no bullet to show where a paragraph starts, the space above it must.
    let is-next = previous == "paragraph" and not line.opens_entry
    let placing = placings.at(place - top.len(), default: "left")
    let body = if placing == "indented" { h(2em) } + words(line)
    row(if placing == "right" { align(right, body) } else { body }, above: if is-next { 3 * above } else { above })
  }
  previous = line.kind
}

#context [#metadata(counter(page).final().first()) <pages>]
