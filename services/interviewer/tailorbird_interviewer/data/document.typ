// A report or a preparation sheet: a list of [style, text].
#let data = json(bytes(sys.inputs.data))
#let accent = rgb("#1f4e5f")

#set document(title: data.blocks.first().last())
#set page(paper: "a4", margin: (x: 1.8cm, y: 1.6cm), numbering: "1")
#set text(font: json(bytes(sys.inputs.fonts)), size: 10.5pt, lang: data.language, ligatures: false, hyphenate: false)
#set par(spacing: 0.9em)
#show raw: set text(font: json(bytes(sys.inputs.fonts)), size: 9.5pt)
#show heading: set text(fill: accent)
#show heading: set block(above: 1.5em, below: 0.8em)

#for (style, words) in data.blocks {
  if style == "title" { heading(level: 1, text(size: 20pt, words)) }
  else if style == "heading" { heading(level: 2, words) }
  else if style == "subheading" { heading(level: 3, words) }
  else if style == "label" { block(sticky: true, above: 1.1em, strong(words)) }
  else if style == "quote" { block(sticky: true, inset: (left: 8pt, y: 3pt), stroke: (left: 1.5pt + accent), words) }
  else if style == "code" { block(fill: luma(245), inset: 6pt, width: 100%, raw(words, block: true)) }
  else if style == "item" { list.item(words) }
  else { par(words) }
}

#context [#metadata(counter(page).final().first()) <pages>]
