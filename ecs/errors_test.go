package ecs_test

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/pools"
)

func TestEachErrorIsOfItsOwnKindAndNoOther(t *testing.T) {
	w, p, ships := fleet(t, 1, pools.Config{})
	health := ecs.NewAccessor[Health](w)
	health.Set(ships[0], Health{})
	file, path := saved(t, w), filepath.Join(t.TempDir(), "game.save")
	ok(t, os.WriteFile(path, file, 0o600))
	with := func(at int, b ...byte) []byte { return slices.Concat(file[:at], b, file[at+len(b):]) }
	noHealth, _, _ := fleet(t, 0, pools.Config{})

	pointing, poolless := ecs.NewWorld(), ecs.NewWorld()
	type gun struct{ Ammo *ecs.Pool }
	ecs.Resource[gun](pointing).Ammo = newPool(t, pointing, "ammo", nil, pools.Config{})
	ecs.Register[gun](poolless)
	pointsAtAPool := ecs.Rewrite(saved(t, pointing), func(s *savefile.World) { s.Pools = nil })

	var s ecs.Snapshot
	ok(t, w.Snapshot(&s))
	var inALoop []error
	inLoop(w, func() {
		inALoop = []error{w.Snapshot(&s), w.Restore(&s), w.Save(io.Discard), w.SaveFile(path), load(w, file), w.LoadFile(path), health.Reserve(p, 1)}
	})
	huge := pools.Config{Warm: pools.MaxSize + 1}
	_, tooWarm := ecs.NewPool(w, "huge", moving, huge)
	_, tooMany := ecs.NewPool(w, "huge", moving, pools.Config{Warm: pools.MaxSize})
	_, nameless := ecs.NewPool(w, "", moving, pools.Config{})

	byKind := map[error][]error{
		ecs.ErrUnknownPool: {load(ecs.NewWorld(), file), ecs.NewWorld().LoadFile(path), load(poolless, pointsAtAPool)},
		ecs.ErrUnknownType: {load(noHealth, file), noHealth.LoadFile(path)},
		ecs.ErrCorruptSave: {
			load(w, nil), load(w, file[:len(file)-1]), load(w, with(0, 'x')), load(w, with(len(file)-1, ^file[len(file)-1])),
			load(w, savefile.Seal(1, []byte{0xff})), load(w, ecs.Rewrite(file, func(s *savefile.World) { s.Tables = nil })),
		},
		ecs.ErrNewerSave: {load(w, with(8, 200))},
		ecs.ErrLimit: {
			tooWarm, tooMany, p.Configure(huge), p.Tune(huge), health.Reserve(p, pools.MaxSize+1),
			load(w, with(16, binary.LittleEndian.AppendUint64(nil, ecs.MaxSaveSize)...)),
		},
		ecs.ErrInLoop:         inALoop,
		errors.New("no kind"): {nameless, p.Configure(pools.Config{Warm: -1}), w.Restore(nil), w.LoadFile(path + "x")},
	}
	for want, list := range byKind {
		for i, err := range list {
			for _, kind := range []error{ecs.ErrUnknownPool, ecs.ErrUnknownType, ecs.ErrCorruptSave, ecs.ErrNewerSave, ecs.ErrLimit, ecs.ErrInLoop} {
				if err == nil || errors.Is(err, kind) != errors.Is(want, kind) {
					t.Errorf("case %d of %q gave %v, of which Is(%q) is %t", i, want, err, kind, errors.Is(err, kind))
				}
			}
		}
	}
}
