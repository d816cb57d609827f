package table

import "math/bits"

// Selection is the rows that loops can see of a table whose marks among care are
// want, holes included. It is worked out again only after a mark has changed, and
// never while a loop may be walking it. Views that ask alike share one.
type Selection struct {
	care, want Marks
	version    uint64 // of the table's marks, or 0 before the first look
	seen       int

	// Both have room for every row.
	bits []uint64
	// rows lists them, once asked for, if they are scattered.
	rows        []uint32
	count, runs int
}

// shortRun is the mean length below which stepping through runs is slower than
// following a list, since the end of each is a branch that cannot be predicted.
const shortRun = 16

func (t *Table) selection(care, want Marks) *Selection {
	for _, s := range t.selections {
		if s.care == care && s.want == want {
			return s
		}
	}
	s := &Selection{care: care, want: want}
	s.fit(len(t.Marks))
	t.selections = append(t.selections, s)
	return s
}

func (s *Selection) fit(rows int) {
	if s.bits == nil || rows != cap(s.rows) {
		s.bits, s.rows, s.version = make([]uint64, rows/64+1), make([]uint32, 0, rows), 0
	}
}

// Selection returns the rows of a view that asks about a spare, and otherwise nil.
func (v *View) Selection() *Selection {
	s, t := v.selection, v.Table
	if s != nil && (s.version != t.seenVersion()+1 || s.seen != t.Seen()) {
		s.version, s.seen = t.seenVersion()+1, t.Seen()
		s.find(t.Marks[:s.seen])
	}
	return s
}

// seenVersion changes with the marks of the rows that loops can see, but for new rows.
func (t *Table) seenVersion() uint64 {
	if t.dirty {
		return t.versionSeen
	}
	return t.version
}

// Prepare makes loops over the match write nothing to it, until the tables next change.
func (m *Match) Prepare() {
	for i := range m.Views {
		if s := m.Views[i].Selection(); s != nil {
			s.Scattered()
		}
	}
}

func (s *Selection) find(marks []Marks) {
	s.rows, s.count, s.runs = s.rows[:0], 0, 0
	var carry uint64
	var last [64]Marks
	for i := range len(marks)/64 + 1 {
		var word uint64
		if rest := marks[64*i:]; len(rest) >= 64 {
			word = matching((*[64]Marks)(rest), s.care, s.want)
		} else {
			n := copy(last[:], rest)
			word = matching(&last, s.care, s.want) & (1<<n - 1)
		}
		s.count += bits.OnesCount64(word)
		s.runs += bits.OnesCount64(word &^ (word<<1 | carry))
		s.bits[i], carry = word, word>>63
	}
}

// matching returns a bit for each of the marks. It tests four in a word, with no branch.
func matching(marks *[64]Marks, care, want Marks) (word uint64) {
	const each, low, high = 0x0001_0001_0001_0001, 0x7fff_7fff_7fff_7fff, 0x8000_8000_8000_8000
	cares, wants := uint64(care)*each, uint64(want)*each
	for i := 48; i >= 0; i -= 16 {
		some := (*[16]Marks)(marks[i : i+16])
		wrong := func(at int) uint64 { // the high bit of each that does not match
			x := (uint64(some[at])|uint64(some[at+1])<<16|uint64(some[at+2])<<32|uint64(some[at+3])<<48)&cares ^ wants
			return (x&low + low | x) & high
		}
		// The multiplication brings the sixteen bits to the top, in order.
		word = word<<16 | (wrong(0)>>15|wrong(4)>>11|wrong(8)>>7|wrong(12)>>3)*(1<<48|1<<33|1<<18|1<<3)>>48
	}
	return ^word
}

// Scattered returns the rows, unless they lie in long runs.
func (s *Selection) Scattered() []uint32 {
	if len(s.rows) < s.count && s.count < shortRun*s.runs {
		rows, n := s.rows[:s.count], 0
		for i, word := range s.bits[:s.seen/64+1] {
			for ; word != 0; word &= word - 1 {
				rows[n] = uint32(64*i + bits.TrailingZeros64(word))
				n++
			}
		}
		s.rows = rows
	}
	return s.rows
}

// Run returns the first stretch of the rows from a row on, which is empty if there is none.
func (s *Selection) Run(from int) (start, end int) {
	words, i := s.bits[:s.seen/64+1], uint(from)/64
	word := words[i] &^ (1<<(uint(from)%64) - 1)
	for word == 0 {
		if i++; i >= uint(len(words)) {
			return s.seen, s.seen
		}
		word = words[i]
	}
	start = int(64*i) + bits.TrailingZeros64(word)
	for word = ^(word | (word - 1)); word == 0; word = ^words[i] { // the last word has a clear bit
		i++
	}
	return start, int(64*i) + bits.TrailingZeros64(word)
}
