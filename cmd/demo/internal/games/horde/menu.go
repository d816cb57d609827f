package horde

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/ecs"
)

const (
	boltPower = iota
	hastePower
	piercePower
	missilePower
	laserPower
	frostPower
	bootsPower
	magnetPower
	vigourPower
)

type choice struct{ name, effect string }

var powers = [...]choice{
	boltPower:    {"Volley", "One more bolt in each shot"},
	hastePower:   {"Haste", "Shoot more often"},
	piercePower:  {"Pierce", "Bolts hit harder and go deeper"},
	missilePower: {"Missiles", "One more, with a larger blast"},
	laserPower:   {"Laser", "A longer beam and a hotter fire"},
	frostPower:   {"Frost", "A wider ring that slows"},
	bootsPower:   {"Boots", "Run faster"},
	magnetPower:  {"Magnet", "Draw shards from farther away"},
	vigourPower:  {"Vigour", "More health, and a full heal"},
}

const (
	noMenu = iota
	pauseMenu
	rankMenu
	overMenu
)

// Each kind of menu ignores the player for its first ticks, when a press was meant as a dash.
var menus = [...]struct {
	title     string
	choices   []choice // a rankMenu shows its Offers in their place
	deaf      int
	autopilot int // the ticks before it takes the first choice
}{
	pauseMenu: {"Paused", []choice{{"Resume", "Back to the fight"}, {"New game", "Start from the first level"}}, 0, 0},
	rankMenu:  {"Choose a power", make([]choice, offers), 15, 40},
	overMenu:  {"Game over", []choice{{"Play again", "Start from the first level"}}, 20, 180},
}

const offers = 3

// The cards of a menu's choices, on the screen. They suit a finger on a phone.
const cardLeft, cardTop, cardWidth, cardHeight, cardStep = 120, 170, scene.Width - 2*cardLeft, 120, 134

// menu stops the fight while it is open.
type menu struct {
	Kind, Cursor, Ticks int
	Offers              [offers]int // powers
	Steer               float32     // the last tick's Input.Y, so that a held key moves the cursor once
	Grabbed             bool        // the pointer went down on the cursor's card
}

func (m *menu) length() int { return len(menus[m.Kind].choices) }

// cardAt returns the choice under a click.
func (m *menu) cardAt(c scene.Click) (int, bool) {
	for i := range m.length() {
		if x, y := c.X-cardLeft, c.Y-float32(cardTop+i*cardStep); c.Happened && x >= 0 && x < cardWidth && y >= 0 && y < cardHeight {
			return i, true
		}
	}
	return 0, false
}

// chosen moves the cursor, and reports whether the player has taken its choice. A click
// must begin and end on one card, so lifting a finger that was steering chooses nothing.
func (m *menu) chosen(in scene.Input) bool {
	kind, steer := &menus[m.Kind], m.Steer
	m.Steer, m.Ticks = in.Y, m.Ticks+1
	if card, ok := m.cardAt(in.Grab); ok && m.Ticks > kind.deaf {
		m.Cursor, m.Grabbed = card, true
	}
	switch {
	case in.Drop.Happened:
		card, ok := m.cardAt(in.Drop)
		ok, m.Grabbed = ok && m.Grabbed && card == m.Cursor, false
		return ok
	case in.Grab.Happened || m.Grabbed: // a pointer may steer and press as well
	case in.Y > 0 && steer <= 0:
		m.Cursor = (m.Cursor + 1) % m.length()
	case in.Y < 0 && steer >= 0:
		m.Cursor = (m.Cursor + m.length() - 1) % m.length()
	}
	return in.Pressed && !in.Grab.Happened && m.Ticks > kind.deaf || !in.Manual && m.Kind != pauseMenu && m.Ticks >= kind.autopilot
}

func (g *Game) openMenu(kind int) { g.Menu = menu{Kind: kind, Steer: g.Controls.Y} }

func (g *Game) shardsToRank() int { return 50 + 14*g.Rank }

func (g *Game) runMenu(ecs.Tick) {
	if !g.World.Alive(g.Hero) { // the inspector can despawn it
		g.restart()
	}
	switch kind := g.Menu.Kind; {
	case kind == noMenu && g.Controls.Pause:
		g.openMenu(pauseMenu)
	case kind == noMenu && g.Shards >= g.shardsToRank():
		g.rankUp()
	case kind == pauseMenu && g.Controls.Pause:
		g.Menu = menu{}
	case kind != noMenu && g.Menu.chosen(g.Controls):
		g.Controls.Pressed = false
		g.choose()
	}
}

// rankUp offers different powers.
func (g *Game) rankUp() {
	g.Shards -= g.shardsToRank()
	g.Rank++
	g.openMenu(rankMenu)
	first, stride := g.Random.IntN(len(powers)), 1+g.Random.IntN(4)
	for i := range g.Menu.Offers {
		g.Menu.Offers[i] = (first + i*stride) % len(powers)
	}
	g.cue(noise.Rank, g.at(g.Hero))
}

func (g *Game) choose() {
	m := g.Menu
	g.Menu = menu{}
	switch {
	case m.Kind == rankMenu:
		power := m.Offers[m.Cursor]
		if g.Powers[power]++; power == vigourPower {
			h := g.healths.Get(g.Hero)
			*h = health{h.Full + 25, h.Full + 25}
		}
	case m.Kind == overMenu || m.Cursor == 1:
		g.restart()
	}
}
