package arena

import (
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

const (
	readyTicks, cheerTicks = 60, 130
	winsToMatch            = 3
)

func (g *Game) setUpRound() {
	g.fighters.Clear()
	g.barrels.Clear()
	g.slugPool.Clear()
	if g.matchIsWon() {
		g.Wins, g.Round = [seats]int{}, 0
	}
	g.Round, g.Clock, g.Cheering, g.Winner = g.Round+1, 0, 0, nobody
	for row, line := range plan {
		for column, mark := range line {
			at := middleOf(column, row)
			if mark == 'o' {
				g.newBarrel.Spawn(position{X: at.X + g.Between(-8, 8), Y: at.Y + g.Between(-8, 8)})
			} else if seat := int(mark - '0'); seat >= 0 && seat < seats {
				e, _ := g.newFighter.Spawn(at, rotation{Angle: centre.Sub(vec(at)).Angle()},
					collider{Radius: 16, Layer: firstFighterBit << seat, Mask: wallBit | fighterBits},
					sprite{Image: fighterImage, Tint: colours[seat], Layer: 2})
				g.Fighters[seat] = fighter{Entity: e, Health: fullHealth}
			}
		}
	}
}

var fighterImage = components.ImageNamed("fighter")

func (g *Game) matchIsWon() bool {
	return g.Cheering > 0 && g.Winner != nobody && g.Wins[g.Winner] >= winsToMatch
}

// referee gives a round to the last fighter left.
func (g *Game) referee(ecs.Tick) {
	if g.Cheering > 0 {
		if g.Cheering++; g.Cheering > cheerTicks {
			g.setUpRound()
		}
		return
	}
	g.Clock++
	left, last := 0, nobody
	for seat := range seats {
		if g.standing(seat) {
			left, last = left+1, seat
		}
	}
	if left > 1 {
		return
	}
	if g.Cheering, g.Winner = 1, last; last != nobody {
		g.Wins[last]++
		g.Scores[last] += 200
		g.verdicts.Send(verdict{Match: g.matchIsWon()})
	}
}

// ring returns the radius outside which a fighter is hurt. It closes, so that every round ends.
func (g *Game) ring() float32 { return float32(max(0, 900-g.Clock*2/3)) }
