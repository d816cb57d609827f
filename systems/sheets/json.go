package sheets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/respawn-ecs/respawn/components"
)

// page is one image of a sheet.
type page struct {
	at     place
	image  text
	size   *box
	pixels image.Image
	top    int // in the image of all pages
}

// box is a rectangle, a size or a point. Both tools write some numbers in quotes, which a Number takes.
type box struct{ X, Y, W, H json.Number }

type frame struct {
	at   place
	page *page
	// stem and number are the parts of its name.
	stem   string
	number int

	Filename                     string
	Frame                        *box
	Rotated                      bool
	SpriteSourceSize, SourceSize *box
	Pivot, Anchor                *box
	Duration                     json.Number
	VerticesUV                   *skipped
}

type tag struct {
	at               place
	Name, Direction  string
	From, To, Repeat json.Number
}

type slice struct {
	name text
	keys []sliceKey
}

type sliceKey struct {
	at            place
	Frame         json.Number
	Bounds, Pivot *box
}

type animation struct {
	at     place
	name   string
	frames []text
}

// text is a string, and where it was.
type text struct {
	at    place
	value string
}

// skipped takes any value, and keeps nothing.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// parser walks one file's lists itself, since decoding them whole would lose the
// order of a hash and the place of each entry, and could not stop at a limit.
type parser struct {
	*reader
	file    *source
	decoder *json.Decoder
}

// readAll reads a file, and the other pages that it names.
func (r *reader) readAll(name string) {
	r.read(place{}, name)
	seen := map[string]bool{name: true}
	for _, other := range r.related { // the first lists them all
		if r.err != nil {
			return
		}
		if name := r.locate(other.at, other.value); !seen[name] {
			seen[name] = true
			r.read(other.at, name)
		}
	}
}

func (r *reader) read(from place, name string) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), r.contents(from, name, &r.jsonCount, maxJSON, "JSON"))
	if r.err != nil {
		return
	}
	p := parser{r, &source{name, data}, json.NewDecoder(bytes.NewReader(data))}
	at := place{file: p.file}
	if err == nil {
		err = json.Unmarshal(data, &skipped{})
	}
	if err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at.offset = int(syntax.Offset) - 1
		}
		r.failf(at, "it is not JSON (%w); export the sheet with JSON data, and load that file", err)
		return
	}
	if !utf8.Valid(data) { // the decoder would replace such letters in silence
		r.failf(place{p.file, bytes.IndexRune(data, utf8.RuneError)}, "the text is not UTF-8; save it in that encoding")
	}
	before := len(r.frames)
	if p.page("the file", true); len(r.frames) == before {
		r.failf(at, `it has no "frames"; export it from Aseprite or TexturePacker as a JSON hash or array`)
	}
}

// here returns the place of the next value.
func (p *parser) here() place {
	rest := bytes.TrimLeft(p.file.data[p.decoder.InputOffset():], " \t\r\n,:")
	return place{p.file, len(p.file.data) - len(rest)}
}

// each calls member, which must read a value, for each of those in the next one.
// That must begin with one of opening, or be null. In an array the keys are empty.
func (p *parser) each(what, opening string, member func(key string)) {
	at := p.here()
	token, _ := p.decoder.Token() // the syntax has been checked
	if token == nil {
		return
	}
	open, ok := token.(json.Delim)
	if !ok || !strings.ContainsRune(opening, rune(open)) {
		p.failf(at, "%s should begin with %s; export the sheet again", what, strings.Join(strings.Split(opening, ""), " or "))
	}
	for p.err == nil && p.decoder.More() && p.spend(p.here(), &p.entryCount, 1, maxEntries, "entries in its lists") {
		var key string
		if open == '{' {
			token, _ := p.decoder.Token()
			key, _ = token.(string)
		}
		member(key)
	}
	_, _ = p.decoder.Token()
}

// decode reads the next value, and returns its place.
func (p *parser) decode(what string, into any) place {
	at := p.here()
	err := p.decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field != "" {
			what = fmt.Sprintf("%q of %s", strings.ToLower(wrong.Field), what)
		}
		p.failf(at, "%s cannot be a JSON %s; export the sheet again", what, wrong.Value)
	} else if err != nil {
		p.failf(at, "%s cannot be read (%.200s); export the sheet again", what, err)
	}
	return at
}

func (p *parser) skip() { p.decode("", &skipped{}) }

func (p *parser) text(what string) (t text) {
	t.at = p.decode(what, &t.value)
	return t
}

// page reads a file, or one of the "textures" that TexturePacker writes for Phaser,
// which has beside its frames what a file has in "meta".
func (p *parser) page(what string, outermost bool) {
	pg := &page{at: p.here()}
	p.each(what, "{", func(key string) {
		switch {
		case key == "frames":
			p.each(`"frames"`, "{[", func(name string) { p.frame(pg, name) })
		case key == "textures" && outermost:
			p.each(`"textures"`, "[", func(string) { p.page("a texture", false) })
		case key == "animations":
			p.each(`"animations"`, "{", p.animation)
		case key == "meta":
			p.each(`"meta"`, "{", func(key string) { p.meta(pg, key) })
		default:
			p.meta(pg, key)
		}
	})
}

func (p *parser) meta(pg *page, key string) {
	switch key {
	case "image":
		pg.image = p.text(`"image"`)
	case "size":
		p.decode(`"size"`, &pg.size)
	case "frameTags":
		p.each(`"frameTags"`, "[", func(string) {
			var t tag
			t.at = p.decode("a tag", &t)
			p.tags = append(p.tags, t)
		})
	case "slices":
		p.each(`"slices"`, "[", func(string) { p.slice() })
	case "related_multi_packs":
		var count int64 = 1
		p.each(`"related_multi_packs"`, "[", func(string) {
			other := p.text("a page's name")
			p.related = append(p.related, other)
			p.spend(other.at, &count, 1, maxPages, "pages")
		})
	default:
		p.skip()
	}
}

func (p *parser) frame(pg *page, name string) {
	f := frame{page: pg, Filename: name}
	f.at = p.decode("a frame", &f)
	f.stem, f.number = splitNumber(f.Filename)
	if len(p.frames) == 0 || p.frames[len(p.frames)-1].page != pg {
		p.pages = append(p.pages, pg)
		p.within(f.at, int64(len(p.pages)), maxPages, "pages")
	}
	p.within(f.at, int64(len(f.Filename)), maxName, "bytes in a frame's name")
	p.frames = append(p.frames, f)
	p.within(f.at, int64(len(p.frames)), components.MaxFrames, "frames")
}

func (p *parser) animation(name string) {
	a := animation{at: p.here(), name: name}
	p.each("an animation", "[", func(string) { a.frames = append(a.frames, p.text("a frame's name")) })
	p.animations = append(p.animations, a)
}

func (p *parser) slice() {
	s, pivoted := slice{name: text{at: p.here()}}, false
	p.each("a slice", "{", func(key string) {
		switch key {
		case "name":
			s.name = p.text("a slice's name")
		case "keys":
			p.each(`"keys"`, "[", func(string) {
				var k sliceKey
				k.at = p.decode("a slice's key", &k)
				s.keys, pivoted = append(s.keys, k), pivoted || k.Pivot != nil
			})
		default:
			p.skip()
		}
	})
	if pivoted {
		p.slices = append(p.slices, s)
	}
}
