package render

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"sort"

	"github.com/hajimehoshi/ebiten/v2"
)

// maxPages keeps an atlas within 4 GiB.
const maxPages = 64

// page is one texture, of an atlas or a font.
type page struct {
	pixels  *image.RGBA
	texture *ebiten.Image // made from those when it is first drawn
}

func (p *page) image() *ebiten.Image {
	if p.texture == nil {
		p.texture, p.pixels = ebiten.NewImageFromImage(p.pixels), nil
	}
	return p.texture
}

// pack fills one page after another. It takes the pieces in the order given, since
// those that come together are likely to be drawn together.
func (p *packer) pack() error {
	var pages [][]*placement
	for left := p.pieces; len(left) > 0; {
		if len(pages) == maxPages {
			return fmt.Errorf("render: the pictures do not fit the limit of %d pages of %d by %[2]d pixels in an atlas", maxPages, MaxAtlasSide)
		}
		n := fitting(left)
		pages, left = append(pages, left[:n]), left[n:]
	}
	for _, pieces := range pages {
		fill(pieces)
	}
	p.frames = make([]frame, len(p.shown))
	for i, piece := range p.shown {
		p.frames[i] = frame{piece.page, float32(piece.at.X), float32(piece.at.Y), float32(piece.size.X), float32(piece.size.Y)}
	}
	return nil
}

// fitting returns how many of the first pieces go on a page, which is at least one.
func fitting(pieces []*placement) int {
	most, area := 0, 0
	for ; most < len(pieces); most++ {
		if area += (pieces[most].size.X + 2) * (pieces[most].size.Y + 2); area > MaxAtlasSide*MaxAtlasSide {
			break
		}
	}
	fit := func(n int) bool { return !shelve(tallestFirst(pieces[:n]), MaxAtlasSide).Empty() }
	if fit(most) {
		return most
	}
	return sort.Search(most, func(n int) bool { return !fit(n + 1) })
}

// fill makes a page of pieces that fit one, within the smallest square that takes them.
func fill(pieces []*placement) {
	pieces = tallestFirst(pieces)
	var used image.Rectangle
	for side := 256; used.Empty(); side *= 2 {
		used = shelve(pieces, side)
	}
	filled := &page{pixels: image.NewRGBA(used)}
	for _, piece := range pieces {
		piece.page = filled
		piece.paste(filled.pixels)
	}
}

func tallestFirst(pieces []*placement) []*placement {
	pieces = slices.Clone(pieces)
	slices.SortStableFunc(pieces, func(a, b *placement) int { return cmp.Compare(b.size.Y, a.size.Y) })
	return pieces
}

// shelve puts pieces in rows in a square, each with a border of one pixel. It returns
// the part that they take, which is empty if they do not fit.
func shelve(pieces []*placement, side int) (used image.Rectangle) {
	x, top := 0, 0
	for _, piece := range pieces {
		width, height := piece.size.X+2, piece.size.Y+2
		if x+width > side {
			x, top = 0, used.Max.Y
		}
		if width > side || top+height > side {
			return image.Rectangle{}
		}
		piece.at = image.Pt(x+1, top+1)
		x += width
		used.Max = image.Pt(max(used.Max.X, x), max(used.Max.Y, top+height))
	}
	return used
}
