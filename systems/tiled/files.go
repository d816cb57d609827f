package tiled

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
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
	case strings.HasPrefix(reference[1:], ":/") || !anywhere && !fs.ValidPath(name):
		r.failf(from, "%q is outside the files given; move it in and refer to it by a relative path, or load from a folder higher up", reference)
	default:
		return spelling(r.files, name)
	}
	return ""
}

// spelling returns name in the letter case that files has it in. A map made on
// Windows or macOS may differ, and the names of pictures must not.
func spelling(files fs.FS, name string) string {
	found := "."
	if path.IsAbs(name) {
		found = "/"
	}
	for part := range strings.SplitSeq(name, "/") {
		entries, _ := fs.ReadDir(files, found) // if it cannot be listed, the name stands
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == part })
		if i < 0 {
			i = slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), part) })
		}
		if i >= 0 {
			part = entries[i].Name()
		}
		found = path.Join(found, part)
	}
	return found
}

func (r *reader) contents(from *element, name string) []byte {
	if r.err != nil {
		return nil
	}
	file, err := r.files.Open(name)
	if err != nil {
		r.failf(from, "%w; add the file, or correct its name", err)
		return nil
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, int64(maxBytes-r.byteCount+1)))
	if err != nil {
		r.failf(from, "%w", err)
	}
	if r.byteCount += len(data); r.byteCount > maxBytes {
		r.pastLimit(from, maxBytes, "bytes of files")
	}
	return data
}

// document returns the root of the XML file that from refers to, which must be a kind.
func (r *reader) document(from *element, reference, kind string) *element {
	key := path.Dir(from.file) + "\x00" + reference
	root, known := r.documents[key]
	if !known {
		name := r.locate(from, reference)
		root = r.parse(name, r.contents(from, name))
		r.documents[key] = root
	}
	if root.name != kind {
		r.failf(root, "it holds a <%s>, where a <%s> is needed; name another file", root.name, kind)
	}
	return root
}
