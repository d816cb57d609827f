package horde

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"image/color"

	"github.com/respawn-ecs/respawn/cmd/demo/internal/scene"
	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
)

//go:embed monsters.toml
var monsterFile []byte

const (
	lastGrowth = 10 // the stage after which the shares stay as they are
	// Larger monsters would all overlap, and their pairs would fill the memory.
	maxMonsterRadius = 48
)

// monster begins with the fields that monsters.toml explains.
type monster struct {
	Speed             float32
	Blood             color.NRGBA
	Bite, Share, Loot uint8
	Growth            int8
	Boss              bool

	Flash uint8       // the ticks for which it shows a wound
	Tint  color.NRGBA // its sprite's own; some saves have zero for white
}

// kind is a pool of monsters, and what they start as.
type kind struct {
	*ecs.Pool
	monster
}

func (k *kind) share(stage int) int {
	return max(0, int(k.Share)+int(k.Growth)*min(stage, lastGrowth))
}

// readKinds reads the built-in kinds, and over them those of a file, which it goes on watching.
func (g *Game) readKinds(file string) (err error) {
	components.Register(g.World)
	scene.Check(prefabs.Read(g.World, bytes.NewReader(monsterFile)))
	if file != "" {
		if g.watcher, err = prefabs.Watch(g.World, file); err != nil {
			return err
		}
	}
	return g.enlist()
}

// Reload takes in a change to the file of monsters.
func (g *Game) Reload() (reloaded bool, err error) {
	if g.watcher == nil {
		return false, nil
	}
	if reloaded, err = g.watcher.Poll(); reloaded {
		g.World.DespawnAll(g.chasers) // or the change would show only as they are slain
		err = g.enlist()
		g.Clock = min(g.Clock, wardenTick-1) // so that the warden comes again
	}
	return reloaded, err
}

// Close stops watching the file of monsters.
func (g *Game) Close() {
	if g.watcher != nil {
		_ = g.watcher.Close() // it has only been reading
	}
}

// enlist finds the kinds among the pools, and makes room for each one's largest
// share. It leaves out a kind that the game could not play.
func (g *Game) enlist() (err error) {
	g.kinds = nil
	for pool := range g.World.Pools() {
		if m, isKind := startsWith[monster](pool); isKind {
			if problem := checkKind(pool); problem != nil {
				err = errors.Join(err, fmt.Errorf("the monster %q is left out: %w", pool.Name(), problem))
			} else {
				g.kinds = append(g.kinds, kind{pool, m})
			}
		}
	}
	for i, k := range g.kinds {
		c := k.Config()
		for stage := range lastGrowth + 1 {
			c.Warm = max(c.Warm, g.quota(i, stage))
		}
		if k.Boss {
			c.Warm = max(c.Warm, g.quota(i, 0)+1)
		}
		c.Warm = min(c.Warm, cmp.Or(c.Max, c.Warm), cmp.Or(c.MaxIdle, c.Warm))
		err = errors.Join(err, k.Configure(c)) // which a save keeps
	}
	return err
}

// quota returns how many of the ith kind are in the crowd. The quotas add up to its size.
func (g *Game) quota(i, stage int) int {
	var before, all int64
	for j := range g.kinds {
		if j == i {
			before = all
		}
		all += int64(g.kinds[j].share(stage))
	}
	upTo := func(shares int64) int { return int(int64(g.Size) * shares / max(all, 1)) }
	return upTo(before+int64(g.kinds[i].share(stage))) - upTo(before)
}

func checkKind(pool *ecs.Pool) error {
	_, placed := startsWith[position](pool)
	_, moves := startsWith[velocity](pool)
	_, seen := startsWith[sprite](pool)
	h, _ := startsWith[health](pool)
	shape, _ := startsWith[collider](pool)
	switch reach := shape.Radius + max(shape.HalfWidth, shape.HalfHeight); {
	case !placed || !moves || !seen:
		return errors.New("it needs a Position, a Velocity and a Sprite")
	case h.Points < 1 || h.Points > 1e6:
		return errors.New("it needs a Health of 1 to 1,000,000 Points")
	case reach <= 0 || reach > maxMonsterRadius || shape.Layer != monsterBit:
		return fmt.Errorf("it needs a Collider with Layer = %d and a Radius of up to %d", monsterBit, maxMonsterRadius)
	}
	return nil
}

// startsWith returns the T of a pool's prefab, if it has one.
func startsWith[T any](pool *ecs.Pool) (value T, ok bool) {
	for _, v := range pool.Prefab() {
		if found, ok := v.Pointer().(*T); ok {
			return *found, true
		}
	}
	return value, false
}
