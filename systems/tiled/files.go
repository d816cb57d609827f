package tiled

import (
	"bytes"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/respawn-ecs/respawn/systems/internal/assets"
)

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// locate turns a reference in the file of from into a path in r.files.
func (r *reader) locate(from *element, reference string) string {
	reference = slashed(strings.TrimSpace(reference))
	name := path.Join(path.Dir(from.file), reference)
	if path.IsAbs(reference) {
		name = path.Clean(reference)
	}
	_, anywhere := r.files.(disk)
	switch {
	case reference == "":
		r.failf(from, "<%s> names no file; give it one", from.name)
	case strings.HasPrefix(reference[1:], ":/") || strings.Contains(reference, "://") || !anywhere && !fs.ValidPath(name):
		r.failf(from, "%q is outside the files given; move it in and refer to it by a relative path, or load from a folder higher up", reference)
	default:
		return r.listings.Spelling(r.files, name)
	}
	return ""
}

func (r *reader) contents(from *element, name string) []byte {
	if r.err != nil {
		return nil
	}
	data, size, err := assets.Read(r.files, name, int64(maxBytes-r.byteCount))
	if err != nil {
		r.failf(from, "%w; add the file, or correct its name", err)
	}
	if r.byteCount += int(size); r.byteCount > maxBytes {
		r.pastLimit(from, maxBytes, "bytes of files, and "+name+" goes past that")
		return nil
	}
	return data
}

// parse returns a file's root element, which is empty after an error. The text
// decides whether it is XML or JSON, and not the name.
func (r *reader) parse(name string, data []byte) *element {
	top := &element{file: name}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // damage shows when it is parsed, with its line
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		r.convert(top, r.parseJSON(top, text))
	} else {
		r.parseXML(top, text, !bytes.Equal(text, data))
	}
	if r.err != nil {
		return &element{file: name}
	}
	return top.children[0]
}

// document returns the root of the file that from refers to, which must be a kind.
func (r *reader) document(from *element, reference, kind string) *element {
	key := path.Dir(from.file) + "\x00" + reference
	root, known := r.documents[key]
	if !known {
		name := r.locate(from, reference)
		if from.file == "" {
			r.folder = path.Dir(name)
		}
		root = r.parse(name, r.contents(from, name))
		r.documents[key] = root
	}
	if root.name != kind {
		r.failf(root, "it holds a <%s>, where a <%s> is needed; name another file", root.name, kind)
	}
	return root
}
