package scene

import (
	"github.com/respawn-ecs/respawn/cmd/demo/internal/noise"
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

var pauseChoices = [...]choice{{"Resume", "Back to the fight"}, {"New game", "Start again from the first level"}}

const (
	noMenu = iota
	pauseMenu
	rankMenu
)

// menu stops the game while it is open.
type menu struct {
	Kind, Cursor, Ticks int
	Offers              [3]int  // powers
	Steer               float32 // the last tick's Input.Y, so that a held key moves the cursor once
}

func (m *menu) length() int {
	if m.Kind == pauseMenu {
		return len(pauseChoices)
	}
	return len(m.Offers)
}

func (g *horde) shardsToRank() int { return 30 + g.Rank*(30+2*g.Rank) }

func (g *horde) runMenu(ecs.Tick) {
	m, in := &g.Menu, g.input
	switch {
	case m.Kind == noMenu && in.Pause:
		*m = menu{Kind: pauseMenu, Steer: in.Y}
	case m.Kind == noMenu && g.Shards >= g.shardsToRank():
		g.rankUp()
	case m.Kind == pauseMenu && in.Pause:
		*m = menu{}
	case m.Kind != noMenu:
		if in.Y > 0 && m.Steer <= 0 {
			m.Cursor = (m.Cursor + 1) % m.length()
		} else if in.Y < 0 && m.Steer >= 0 {
			m.Cursor = (m.Cursor + m.length() - 1) % m.length()
		}
		m.Steer, m.Ticks = in.Y, m.Ticks+1
		// A press just as the offers appear was meant as a dash.
		if in.Pressed && (m.Kind == pauseMenu || m.Ticks > 15) || !in.Manual && m.Kind == rankMenu && m.Ticks > 40 {
			g.input.Pressed = false
			g.choose()
		}
	}
}

// rankUp offers three different powers.
func (g *horde) rankUp() {
	g.Shards -= g.shardsToRank()
	g.Rank++
	first, stride := g.random.IntN(len(powers)), 1+g.random.IntN(4)
	g.Menu = menu{Kind: rankMenu, Steer: g.input.Y}
	for i := range g.Menu.Offers {
		g.Menu.Offers[i] = (first + i*stride) % len(powers)
	}
	g.cue(noise.Rank, g.at(g.Hero))
}

func (g *horde) choose() {
	m := g.Menu
	g.Menu = menu{}
	if m.Kind == pauseMenu {
		if m.Cursor == 1 {
			g.restart()
		}
		return
	}
	power := m.Offers[m.Cursor]
	if g.Powers[power]++; power == vigourPower {
		h := g.healths.Get(g.Hero)
		*h = health{h.Full + 25, h.Full + 25}
	}
}
