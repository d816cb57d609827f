// Package assets finds and reads the files that maps and sprite sheets refer to, and decodes their images.
package assets

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"path"
	"strings"
)

// Listings holds the names in each folder that has been looked in, by themselves and in lower case.
type Listings map[string]map[string]string

// Spelling returns name in the letter case that files has it in. A file made on
// Windows or macOS may differ, and the names of pictures must not.
func (l *Listings) Spelling(files fs.FS, name string) string {
	found := "."
	if path.IsAbs(name) {
		found = "/"
	}
	for part := range strings.SplitSeq(name, "/") {
		names := l.listing(files, found)
		found = path.Join(found, cmp.Or(names[part], names[strings.ToLower(part)], part))
	}
	return found
}

// listing has no names for a folder that cannot be listed.
func (l *Listings) listing(files fs.FS, folder string) map[string]string {
	names, known := (*l)[folder]
	if !known {
		entries, _ := fs.ReadDir(files, folder)
		names = map[string]string{}
		for _, e := range entries {
			lower := strings.ToLower(e.Name())
			names[lower], names[e.Name()] = cmp.Or(names[lower], e.Name()), e.Name()
		}
		if *l == nil {
			*l = Listings{}
		}
		(*l)[folder] = names
	}
	return names
}

// Read returns a file's contents and its size. Past limit it reads no more
// than it must, and the size is only known to be greater than that.
func Read(files fs.FS, name string, limit int64) (data []byte, size int64, err error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = file.Close() }()
	var contents bytes.Buffer
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, limit + 1, nil
	} else if err == nil {
		contents.Grow(int(max(info.Size(), 0)) + bytes.MinRead)
	}
	size, err = contents.ReadFrom(io.LimitReader(file, limit+1))
	return contents.Bytes(), size, err
}
