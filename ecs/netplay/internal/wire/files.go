package wire

import "time"

// The receiver of a file asks for each chunk until it has it, so the sender keeps nothing but the file.
const (
	// MaxSave is the most bytes of a save.
	MaxSave   = 8 << 20
	maxSums   = 1 << 17
	chunkSize = 1024
	// No more than mostAsked chunks are on their way, which leaves room on a slow link for the game.
	mostAsked          = 64
	askEvery, askAgain = 16 * time.Millisecond, 500 * time.Millisecond
)

// File names a save by a number that the relay chose, or the sums of a block by its number.
type File struct {
	Sums bool
	ID   int
}

func (f *File) code(c *Coder) {
	c.flag(&f.Sums)
	number(c, &f.ID, MaxTick)
}

func (f *File) limit() int {
	if f.Sums {
		return maxSums
	}
	return MaxSave
}

// Fetch gathers one file.
type Fetch struct {
	File File
	// Heard is when it began, or last got something new.
	Heard time.Duration

	data    []byte
	chunks  []chunk
	first   int // the first that is missing
	nextAsk time.Duration
}

type chunk struct {
	have  bool
	again time.Duration // when it may be asked for
}

// NewFetch begins one.
func NewFetch(f File, now time.Duration) *Fetch {
	return &Fetch{File: f, Heard: now, chunks: []chunk{{}}}
}

// Data returns the whole file, or nil.
func (f *Fetch) Data() []byte {
	if f.first < len(f.chunks) {
		return nil
	}
	return f.data
}

// Want fills w, and reports whether it is time to send that.
func (f *Fetch) Want(w *Want, now time.Duration) bool {
	if now < f.nextAsk {
		return false
	}
	f.nextAsk, w.File, w.Count = now+askEvery, f.File, 0
	// Near the end each is asked for sooner, since little else is on its way.
	wait := min(askAgain, askEvery*time.Duration(4+len(f.chunks)-f.first))
	for i, missing := f.first, 0; i < len(f.chunks) && missing < mostAsked && w.Count < len(w.Chunks); i++ {
		if c := &f.chunks[i]; !c.have {
			if missing++; c.again <= now {
				c.again, w.Chunks[w.Count] = now+wait, i
				w.Count++
			}
		}
	}
	return w.Count > 0
}

// Take keeps a part, if it is of f's file.
func (f *Fetch) Take(p *Part, now time.Duration) error {
	if p.File != f.File {
		return nil
	}
	if f.data == nil && p.Size > 0 {
		f.data, f.chunks = make([]byte, p.Size), make([]chunk, (p.Size+chunkSize-1)/chunkSize)
	}
	if p.Size != len(f.data) || len(p.Data) == 0 || len(p.Data) != len(chunkOf(f.data, p.Chunk)) {
		return ErrBad
	}
	if c := &f.chunks[p.Chunk]; !c.have {
		c.have, f.Heard = true, now
		copy(chunkOf(f.data, p.Chunk), p.Data)
	}
	for f.first < len(f.chunks) && f.chunks[f.first].have {
		f.first++
	}
	return nil
}

func chunkOf(file []byte, i int) []byte {
	return file[min(i*chunkSize, len(file)):min((i+1)*chunkSize, len(file))]
}

// Serve calls send with each part of file that is wanted.
func (w *Want) Serve(file []byte, send func(Message)) {
	for _, i := range w.Chunks[:w.Count] {
		if data := chunkOf(file, i); len(data) > 0 {
			send(&Part{w.File, len(file), i, data})
		}
	}
}
