package render

import (
	"image/color"
	"time"
)

var (
	panelColour = color.NRGBA{R: 8, G: 10, B: 20, A: 225}
	trackColour = color.NRGBA{R: 36, G: 42, B: 62, A: 255}
	idleColour  = color.NRGBA{R: 52, G: 88, B: 140, A: 255}
	liveColour  = color.NRGBA{R: 80, G: 220, B: 150, A: 255}
	textColour  = color.NRGBA{R: 225, G: 232, B: 245, A: 255}
	dimColour   = color.NRGBA{R: 130, G: 142, B: 170, A: 255}
	alarmColour = color.NRGBA{R: 255, G: 110, B: 90, A: 255}
)

// The panel's measures, in pixels.
const (
	padding     = 8
	nameWidth   = 11 * GlyphWidth
	cellWidth   = 6 * GlyphWidth
	maxColumn   = 3              // among a pool's cells
	maxExtra    = 3 * GlyphWidth // its room for "no limit"
	innerWidth  = nameWidth + 7*cellWidth + maxExtra
	lineHeight  = GlyphHeight + 1
	gaugeHeight = lineHeight + 6
	graphHeight = 40
)

const (
	alarmTime = 400 * time.Millisecond
	// The graph's middle line is a frame at 60 Hz.
	graphTop = 2 * time.Second / 60
)

// panel writes lines down the overlay.
type panel struct {
	*Canvas
	x, y float32
}

func (o *Overlay) paint(c *Canvas) {
	width, height := c.Size()
	systems := 0
	for range o.schedule.Timings() {
		systems++
	}
	// A short screen has the systems in two columns, and a shorter one shows the first of each list.
	const fixed = 6*padding + 3*lineHeight + graphHeight
	room := max(0, int(height)-fixed)
	// Readers take room only if they have missed events.
	readers, missing := 0, 0
	for b := range o.world.Backlogs() {
		if b.Missed > 0 {
			readers++
		}
	}
	shownReaders := min(readers, room/4/lineHeight)
	if shownReaders > 0 {
		missing = padding + (1+shownReaders)*lineHeight
	}
	room = max(0, room-missing)
	columns, lines := 1, systems
	if len(o.gauges)*gaugeHeight+lines*lineHeight > room {
		columns, lines = 2, (systems+1)/2
	}
	gauges := min(len(o.gauges), max(room/2, room-lines*lineHeight)/gaugeHeight)
	lines = min(lines, (room-gauges*gaugeHeight)/lineHeight)

	p := panel{c, max(2*padding, width-innerWidth-2*padding), 2 * padding}
	c.Rect(p.x-padding, padding, innerWidth+2*padding, float32(fixed-2*padding+gauges*gaugeHeight+lines*lineHeight+missing), panelColour)
	o.paintPools(&p, gauges)
	p.y += padding
	o.paintSystems(&p, lines, columns, systems)
	p.y += padding
	if shownReaders > 0 {
		o.paintReaders(&p, shownReaders, readers)
		p.y += padding
	}
	o.paintFrames(&p)
}

func (o *Overlay) paintPools(p *panel, shown int) {
	p.heading("pools", shown, len(o.gauges))
	p.Pen(p.x+nameWidth, p.y, 1, dimColour).Text("  live  idle  peak      max  miss  rej. evict")
	p.y += lineHeight
	for _, g := range o.gauges[:shown] {
		s, limit := g.stats, g.pool.Config().Max
		p.name(g.name)
		for i, n := range [...]int{s.Live, s.Idle, s.Peak} {
			p.cell(i, uint64(n), textColour)
		}
		if limit == 0 {
			p.Pen(p.x+nameWidth+maxColumn*cellWidth, p.y, 1, dimColour).Text(" no limit")
		} else {
			p.cell(maxColumn, uint64(limit), textColour)
		}
		for i, n := range troubles(s) {
			colour := dimColour
			if o.lastFrame.Sub(g.rose[i]) < alarmTime {
				colour = alarmColour
			}
			p.cell(maxColumn+1+i, n, colour)
		}
		size, y := max(limit, s.Peak, s.Live+s.Idle), p.y+lineHeight
		if limit == 0 { // it cannot be full, so it has no track, and its bar stops half way
			size *= 2
		} else {
			p.Rect(p.x, y, innerWidth, 3, trackColour)
		}
		unit := innerWidth / float32(max(1, size))
		p.Rect(p.x, y, unit*float32(s.Live+s.Idle), 3, idleColour)
		p.Rect(p.x, y, unit*float32(s.Live), 3, liveColour)
		p.Rect(p.x+unit*float32(s.Peak)-1, y-1, 2, 5, textColour)
		p.y += gaugeHeight
	}
}

func (o *Overlay) paintSystems(p *panel, lines, columns, all int) {
	shown, width := min(all, lines*columns), float32(innerWidth/columns)
	total := 0.0
	for _, cost := range o.costs {
		total += cost
	}
	p.heading("systems", shown, all)
	p.Pen(p.x+nameWidth+cellWidth+GlyphWidth, p.y, 1, dimColour).Float(total, 0).Text(" us a tick")
	p.y += lineHeight
	i := 0
	for t := range o.schedule.Timings() {
		if i == shown {
			break
		}
		const left = nameWidth + cellWidth + GlyphWidth
		row := panel{p.Canvas, p.x + float32(i/lines)*width, p.y + float32(i%lines*lineHeight)}
		row.name(t.Name)
		row.cell(0, uint64(o.costs[i]+0.5), textColour)
		row.Rect(row.x+left, row.y+3, (width-left-GlyphWidth)*float32(o.costs[i]/max(total, 1)), 7, idleColour)
		i++
	}
	p.y += float32(lines * lineHeight)
}

func (o *Overlay) paintReaders(p *panel, shown, all int) {
	p.heading("readers", shown, all)
	p.Pen(p.x+nameWidth, p.y, 1, dimColour).Text("missed event")
	p.y += lineHeight
	for b := range o.world.Backlogs() {
		if b.Missed > 0 && shown > 0 {
			p.name(b.Reader)
			p.cell(0, b.Missed, alarmColour)
			p.clipped(b.Event.String(), nameWidth+cellWidth+GlyphWidth, innerWidth)
			p.y += lineHeight
			shown--
		}
	}
}

func (o *Overlay) paintFrames(p *panel) {
	const barWidth = float32(innerWidth) / graphFrames
	var worst time.Duration
	top := p.y + lineHeight
	p.Rect(p.x, top, innerWidth, graphHeight, trackColour)
	for i := range graphFrames {
		f, colour := o.frames[(o.next+i)%graphFrames], liveColour
		if worst = max(worst, f.length); f.collected {
			colour = alarmColour
		}
		bar := graphHeight * float32(min(f.length, graphTop)) / float32(graphTop)
		p.Rect(p.x+float32(i)*barWidth, top+graphHeight-bar, barWidth, bar, colour)
	}
	p.Rect(p.x, top+graphHeight/2, innerWidth, 1, textColour)
	last := o.frames[(o.next+graphFrames-1)%graphFrames].length
	p.Pen(p.x, p.y, 1, dimColour).Text("frame ").Float(last.Seconds()*1e3, 1).Text(" ms  worst ").Float(worst.Seconds()*1e3, 1).
		Text(" ms  GC cycles ").Int(int(o.cycles))
}

func (p *panel) heading(title string, shown, all int) {
	if pen := p.Pen(p.x, p.y, 1, dimColour).Text(title); shown < all {
		pen.Text(" ").Int(shown).Text("/").Int(all)
	}
}

func (p *panel) name(name string) { p.clipped(name, 0, nameWidth) }

// clipped writes as much of the text as fits between two distances from the left.
func (p *panel) clipped(text string, from, to float32) {
	pen := p.Pen(p.x+from, p.y, 1, textColour)
	for _, r := range text {
		if pen.x < p.x+to {
			pen.put(max(r, ' '))
		}
	}
}

// cell writes n against the right edge of a column, in at most five characters.
func (p *panel) cell(column int, n uint64, colour color.NRGBA) {
	const units = "kMGTPE"
	unit := ""
	for i := 0; n >= 100_000 || i > 0 && n >= 10_000; i++ {
		n, unit = n/1000, units[i:i+1]
	}
	length := 1 + len(unit)
	for rest := n; rest >= 10; rest /= 10 {
		length++
	}
	right := nameWidth + (column+1)*cellWidth
	if column >= maxColumn {
		right += maxExtra
	}
	p.Pen(p.x+float32(right-length*GlyphWidth), p.y, 1, colour).Int(int(n)).Text(unit)
}
