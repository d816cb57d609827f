package horde

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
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

const menuHelp = "Arrows move; Space, a click or a tap chooses"

// The cards of a menu's choices, on the screen. They suit a finger on a phone.
const cardLeft, cardTop, cardWidth, cardHeight, cardStep = 120, 170, scene.Width - 2*cardLeft, 120, 134

// menu stops the fight while it is open.
type menu struct {
	Kind    int `ecs:"min=0,max=3"`
	Cursor  int `ecs:"min=0,max=2"`
	Ticks   int
	Offers  [offers]int `ecs:"min=0,max=8"` // powers
	Steer   float32     // the last tick's menuSteer, so that a held key moves the cursor once
	Grabbed bool        // the pointer went down on the cursor's card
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
func (m *menu) chosen(in components.Input, manual bool) bool {
	grab, drop := scene.Grab(in), scene.Drop(in)
	kind, steer := &menus[m.Kind], m.Steer
	m.Steer, m.Ticks = menuSteer(in), m.Ticks+1
	if card, ok := m.cardAt(grab); ok && m.Ticks > kind.deaf {
		m.Cursor, m.Grabbed = card, true
	}
	switch {
	case drop.Happened:
		card, ok := m.cardAt(drop)
		ok, m.Grabbed = ok && m.Grabbed && card == m.Cursor, false
		return ok
	case grab.Happened || m.Grabbed: // a pointer may steer and press as well
	case m.Steer > 0 && steer <= 0:
		m.Cursor = (m.Cursor + 1) % m.length()
	case m.Steer < 0 && steer >= 0:
		m.Cursor = (m.Cursor + m.length() - 1) % m.length()
	}
	return in.Pressed.Has(scene.Act) && !grab.Happened && m.Ticks > kind.deaf || !manual && m.Kind != pauseMenu && m.Ticks >= kind.autopilot
}

// menuSteer is 1 for down and -1 for up. A finger chooses by tapping instead.
func menuSteer(in components.Input) float32 {
	switch in.Held & (scene.Up | scene.Down | scene.Finger) {
	case scene.Up:
		return -1
	case scene.Down:
		return 1
	}
	return 0
}

func (g *Game) openMenu(kind int) { g.Menu = menu{Kind: kind, Steer: menuSteer(g.Inputs[0])} }

func (g *Game) shardsToRank() int { return 50 + 14*g.Rank }

func (g *Game) runMenu(ecs.Tick) {
	if !g.World.Alive(g.Hero) { // the inspector can despawn it
		g.restart()
	}
	switch kind, pause := g.Menu.Kind, g.Inputs[0].Pressed.Has(scene.Pause); {
	case kind == noMenu && pause:
		g.openMenu(pauseMenu)
	case kind == noMenu && g.Shards >= g.shardsToRank():
		g.rankUp()
	case kind == pauseMenu && pause:
		g.Menu = menu{}
	case kind != noMenu && g.Menu.chosen(g.Inputs[0], g.Manual):
		g.Inputs[0].Pressed &^= scene.Act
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
