package tiled

import (
	"maps"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Properties holds custom properties as text, by their names in lower case. A
// member of a class is "name.member", and a file is a path in the level's fs.FS.
// JSON gives no types inside a class, so there a file is as it was written.
// The items of a list are "name.0" onwards, and "name" has them one to a line.
type Properties map[string]string

// Text returns a property, or "" if there is none. Like the other methods, it
// ignores the letter case of name.
func (p Properties) Text(name string) string {
	lower := make([]byte, 0, 64) // on the stack, since systems ask in every tick
	for _, c := range name {
		lower = utf8.AppendRune(lower, unicode.ToLower(c))
	}
	return p[string(lower)]
}

// Bool reports whether a property is there and true.
func (p Properties) Bool(name string) bool {
	text := strings.TrimSpace(p.Text(name))
	return text == "1" || strings.EqualFold(text, "true") || strings.EqualFold(text, "t")
}

// Number returns a property, or otherwise if it is missing or no number.
func (p Properties) Number(name string, otherwise float64) float64 {
	if text := strings.TrimSpace(p.Text(name)); text != "" { // an error would allocate
		if v, err := strconv.ParseFloat(text, 64); err == nil {
			return v
		}
	}
	return otherwise
}

// List returns the items of a list.
func (p Properties) List(name string) (items []string) {
	for prefix := strings.ToLower(name) + "."; ; {
		item, has := p[prefix+strconv.Itoa(len(items))]
		if !has {
			return items
		}
		items = append(items, item)
	}
}

// propertySet is what one element says. It is read once, so that all which
// inherit from the element share its text.
type propertySet struct {
	values Properties
	lists  map[string]bool
}

// properties returns those of e, on top of the inherited ones.
func (r *reader) properties(e *element, inherited Properties) Properties {
	if e.own == nil {
		e.own = &propertySet{}
		r.readMembers(e.own, e, "")
	}
	p := make(Properties, len(inherited)+len(e.own.values))
	for name, value := range inherited {
		if !e.own.replaces(name) {
			p[name] = value
		}
	}
	maps.Copy(p, e.own.values)
	if r.propertyCount += len(p); r.propertyCount > maxProperties {
		r.pastLimit(e, maxProperties, "properties, counting inherited ones")
	}
	return p
}

// replaces reports whether name is inside one of the lists, which override an inherited list whole.
func (s *propertySet) replaces(name string) bool {
	for dot := len(name); dot >= 0 && s.lists != nil; dot = strings.LastIndexByte(name[:dot], '.') {
		if s.lists[name[:dot]] {
			return true
		}
	}
	return false
}

func (r *reader) readMembers(s *propertySet, e *element, prefix string) {
	for list := range e.all("properties") {
		for property := range list.all("property") {
			if r.err != nil {
				return
			}
			name := prefix + strings.ToLower(strings.TrimSpace(property.text("name")))
			if value := r.readValue(s, property, name); property.word("type") != "class" {
				remember(&s.values, name, value)
			}
		}
	}
}

// readValue returns the text of a property or an item, and adds what is inside it to s.
func (r *reader) readValue(s *propertySet, e *element, name string) string {
	value, inline := e.attribute("value")
	if !inline {
		value = e.content
	}
	switch kind := e.word("type"); {
	case kind == "class":
		value = ""
		r.readMembers(s, e, name+".")
	case kind == "list":
		var items []string
		for item := range e.all("item") {
			if r.err != nil {
				return ""
			}
			key := name + "." + strconv.Itoa(len(items))
			text := r.readValue(s, item, key)
			remember(&s.values, key, text)
			items = append(items, text)
		}
		remember(&s.lists, name, true)
		value = strings.Join(items, "\n")
	case kind == "file" && value != "":
		value = path.Join(path.Dir(e.file), slashed(value))
	}
	// A long name is repeated in each member, and an item in each list that it is inside.
	if r.textCount += len(name) + len(value); r.textCount > maxBytes {
		r.pastLimit(e, maxBytes, "bytes of properties")
	}
	return value
}
