package prefabs_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/color"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/prefabs"
	"github.com/respawn-ecs/respawn/pools"
)

type (
	Health struct{ Points, Armour int32 }
	Burn   struct{ Ticks int16 }
	Speed  float32
	Loose  struct{ Items []int }
	Path   struct{ Steps []int32 }
	Team   uint8
	Base   struct{ Level int }
	Extra  struct{ Bonus int }
	inner  struct{ Depth int }
	behind struct{ Far int }

	// Mixed has a field of every sort.
	Mixed struct {
		Base
		*Extra `ecs:"owned"`
		inner
		*behind `cbor:"-"`
		Name    string
		On      bool
		I8      int8
		I64     int64
		U8      uint8
		U64     uint64
		F32     float32
		F64     float64
		Wait    time.Duration
		When    time.Time
		Glow    color.RGBA
		Team    Team
		Policy  pools.Overflow
		Box     struct{ Min, Max components.Vec }
		Three   [3]int
		Loot    []Drop
		Counts  map[string]int
		ByLevel map[uint8]Drop
		ByTeam  map[Team]int
		Next    *Health `ecs:"owned"`
		Target  ecs.Entity
		ID, Id  int    //nolint:revive // they differ only by case on purpose
		Do      func() `cbor:"-" json:"-"`
		Any     any    `cbor:"-"`
		secret  int    `cbor:"-"`
	}
	Drop struct {
		Pool   *ecs.Pool
		Chance float32
	}
)

var errNoTeam = errors.New("no such team")

func (t *Team) UnmarshalText(text []byte) error {
	if *t = map[byte]Team{'r': 1, 'b': 2}[text[0]]; *t == 0 { // it panics on ""
		return errNoTeam
	}
	return nil
}

func newWorld() *ecs.World {
	w := ecs.NewWorld()
	components.Register(w)
	ecs.Register[Health](w)
	ecs.Register[Burn](w)
	ecs.Register[Speed](w)
	ecs.Register[Loose](w)
	ecs.Register[Path](w)
	ecs.Register[Mixed](w)
	return w
}

func read(t testing.TB, w *ecs.World, files ...string) *ecs.World {
	t.Helper()
	for _, file := range files {
		ok(t, prefabs.Read(w, strings.NewReader(file)))
	}
	return w
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// spawned returns the T of a new entity, or nil if it has none.
func spawned[T any](w *ecs.World, pool string) *T {
	e, _ := w.PoolNamed(pool).Spawn()
	if v := ecs.NewAccessor[T](w).Get(e); v != nil {
		return new(*v)
	}
	return nil
}

// describe gives every pool's budget and prefab.
func describe(w *ecs.World) (text string) {
	for p := range w.Pools() {
		text += fmt.Sprintf("%s %+v, %d idle\n", p.Name(), p.Config(), p.Stats().Idle)
		for _, v := range p.Prefab() {
			value, err := json.Marshal(v.Pointer())
			text += fmt.Sprintf("  %v %s %v\n", v.Type(), value, err)
		}
	}
	return text
}

// state is all that can be seen of a world.
func state(t testing.TB, w *ecs.World) string {
	t.Helper()
	var save bytes.Buffer
	ok(t, w.Save(&save))
	text := fmt.Sprintf("%s%x %x\n", describe(w), w.Checksum(), save.Bytes())
	for r := range w.Resources() {
		text += fmt.Sprintf("%T %v\n", r, r)
	}
	for name := range w.Types() {
		text += name + "\n"
	}
	return text
}

// refused returns Read's error, which must have the words and leave the world as it was.
func refused(t testing.TB, w *ecs.World, file string, words ...string) error {
	t.Helper()
	before := state(t, w)
	err := prefabs.Read(w, strings.NewReader(file))
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%.200q\n gave %.300v\n want %s", file[max(0, len(file)-200):], err, word)
		}
	}
	equal(t, "the world after an error", state(t, w), before)
	return err
}
