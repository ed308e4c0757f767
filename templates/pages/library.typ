// What the Typst writer's output calls.

#let boxed(body) = box(stroke: 0.4pt, inset: 3pt, $display(body)$)
#let overset(above, body) = $limits(body)^above$
#let underset(below, body) = $limits(body)_below$
#let xarrow(above, below: none) = math.attach(
  math.limits(math.stretch($->$, size: 100% + 1em)), t: above, b: below,
)

#let tall(body) = text(top-edge: "bounds", bottom-edge: "bounds", body)
#let shaded(body) = block(
  fill: luma(93%), width: 100%, inset: (y: 5pt), outset: (x: 3pt), above: 1.3em, below: 0.8em, sticky: true, body,
)

#let fit(width, height, body) = context {
  let size = measure(body)
  let factor = calc.min(1, width / calc.max(size.width, 1pt), height / calc.max(size.height, 1pt))
  if factor == 1 { body } else { scale(factor * 100%, reflow: true, box(width: size.width + 0.1pt, body)) }
}
#let wide-math(body) = box(layout(size => fit(size.width, 200mm, body)))

#let beside(widths, ..columns) = block(breakable: false, width: 100%, below: 0.6em, stack(
  dir: ltr, spacing: 1fr, ..widths.zip(columns.pos()).map(((width, body)) => block(width: width, body)),
))
#let aside(body) = h(1em) + box() + h(1fr) + sym.wj + box(body)
#let running(left, right) = text(9pt, left + h(1fr) + right)

#let title(level, body, beside) = block(
  sticky: true,
  width: 100%,
  above: (0em, 1.9em, 1.4em, 1.1em).at(level),
  below: (1.3em, 0.9em, 0.9em, 0.8em).at(level),
  stroke: if level == 1 { (bottom: 0.4pt) },
  inset: (bottom: if level == 1 { 0.45em } else { 0em }),
  {
    set align(center) if level == 0
    set text(style: "italic") if level == 3
    let words = text(weight: "bold", size: (17pt, 12pt, 1em, 1em).at(level), body)
    // A title that is only a little too long shrinks to one line.
    if level > 0 { words } else {
      layout(size => if measure(words).width < 1.25 * size.width { fit(size.width, 1cm, words) } else { words })
    }
    if beside != "" { aside(beside) }
  },
)

#let blank(width, height, stroke) = box(
  width: width, height: height, stroke: stroke,
  baseline: if type(stroke) == dictionary { 2pt } else { calc.max(0pt, height / 2 - 3pt) },
)

#let rows(rules, count, ..cells) = block(breakable: false, table(
  stroke: if rules == "grid" { 0.4pt },
  ..if rules == "header" {
    ((0, 0.8pt), (1, 0.4pt), (count, 0.8pt)).map(((y, stroke)) => table.hline(y: y, stroke: stroke))
  },
  ..cells,
))

// Shapes come as SVG with a margin of 1 mm. Every label is 10 mm tall, so that its baseline is known.
#let picture(width, height, shapes, ..labels) = block(width: width, height: height, breakable: false, {
  set text(top-edge: 10mm, bottom-edge: "baseline")
  let drawn = image(bytes(shapes), format: "svg", width: width + 2mm, height: height + 2mm)
  place(top + left, dx: -1mm, dy: -1mm, drawn)
  labels.pos().join()
})
#let at(x, y, side, body) = place(
  top + left, dx: x - 200mm * side, dy: y - 10mm, block(width: 400mm, align((left, center, right).at(side), body)),
)

#let scope = (
  boxed: boxed, overset: overset, underset: underset, xarrow: xarrow, tall: tall, shaded: shaded, fit: fit,
  aside: aside, title: title, blank: blank, rows: rows, picture: picture, at: at, running: running,
  wide-math: wide-math, beside: beside,
)
#let part(source) = eval(source, mode: "markup", scope: scope)
