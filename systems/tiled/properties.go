package tiled

import (
	"maps"
	"path"
	"strconv"
	"strings"
)

// Properties holds custom properties as text, by their names in lower case. A
// member of a class is "name.member", and a file is a path in the level's fs.FS.
type Properties map[string]string

// Text returns a property, or "" if there is none. Like the other methods, it
// ignores the letter case of name.
func (p Properties) Text(name string) string { return p[strings.ToLower(name)] }

// Bool reports whether a property is there and true.
func (p Properties) Bool(name string) bool {
	is, _ := strconv.ParseBool(strings.ToLower(strings.TrimSpace(p.Text(name))))
	return is
}

// Number returns a property, or otherwise if it is missing or no number.
func (p Properties) Number(name string, otherwise float64) float64 {
	if v, err := strconv.ParseFloat(strings.TrimSpace(p.Text(name)), 64); err == nil {
		return v
	}
	return otherwise
}

// properties returns those of e, on top of the inherited ones.
func (r *reader) properties(e *element, inherited Properties) Properties {
	p := Properties{}
	maps.Copy(p, inherited)
	p.add(e, "")
	if r.propertyCount += len(p); r.propertyCount > maxProperties {
		r.pastLimit(e, maxProperties, "properties, counting inherited ones")
	}
	return p
}

func (p Properties) add(e *element, prefix string) {
	for list := range e.all("properties") {
		for property := range list.all("property") {
			name := prefix + strings.ToLower(strings.TrimSpace(property.text("name")))
			value, inline := property.attribute("value")
			if !inline {
				value = string(property.content)
			}
			switch kind := property.word("type"); {
			case kind == "class":
				p.add(property, name+".")
			case kind == "file" && value != "":
				p[name] = path.Join(path.Dir(property.file), slashed(value))
			default:
				p[name] = value
			}
		}
	}
}
