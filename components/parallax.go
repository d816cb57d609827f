package components

// Parallax has its entity's [Sprite] or [TileLayer] scroll at another speed than the
// world, and those of its descendants that have no Parallax of their own. It changes
// only where they are drawn, in each view.
//
// The renderer's Game.Position includes the parallax, so that is the corner to give to
// [TileLayer.CellAt] for a click. What repeats is drawn once if a view would need over
// 4,194,304 pictures.
type Parallax struct {
	_ struct{}
	// FollowX and FollowY are the share of the camera's movement that it follows. At 0
	// it scrolls with the world, and at 1 it stays on screen. Under 0 is a foreground.
	FollowX, FollowY float32
	// It is drawn at its Position when the middle of the view is on OriginX and OriginY.
	OriginX, OriginY float32
	// RepeatX and RepeatY repeat its own picture or grid without end, along that one's axes.
	RepeatX, RepeatY bool
}
