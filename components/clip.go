package components

// Clip is a named run of a picture's frames, such as a walk. Package sheets
// reads clips from files. It is no component.
type Clip struct {
	_    struct{}
	Name string
	// Image is the picture that the frames are of.
	Image Image
	// Frames is one pass, in the order of showing, so a clip that goes to and fro lists both ways.
	Frames []ClipFrame
	// Repeat is how many passes there are before it rests on its last frame; 0 is for ever.
	Repeat int
}

// ClipName refers to a [Clip]. It is a hash of the name, so it stays
// right in a save when the clip's frames move. Zero is no clip.
type ClipName uint32

// ClipNamed returns the ClipName for a name. Call it once and keep the result.
func ClipNamed(name string) ClipName { return ClipName(ImageNamed(name)) }

// ClipFrame is one step of a [Clip].
type ClipFrame struct {
	_ struct{}
	// Frame is the Sprite.Frame to show, and Seconds is for how long.
	Frame   uint16
	Seconds float32
}
