package ecs_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/pools"
)

// These tests open a save in a later version of its game.

// patched saves a value as a component and a resource, and loads it in a game whose
// prefab and resource are of a later type. It returns the component.
func patched[Old, New any](t *testing.T, old Old, prefab New) (got New, err error) {
	t.Helper()
	before, w := ecs.NewWorld(), ecs.NewWorld()
	ecs.Register[Old](before, ecs.SaveAs("thing"))
	ecs.Register[New](w, ecs.SaveAs("thing"))
	e, _ := newPool(t, before, "p", ecs.Prefab{ecs.Value(old)}, pools.Config{}).Spawn()
	p := newPool(t, w, "p", ecs.Prefab{ecs.Value(prefab)}, pools.Config{})
	*ecs.Resource[Old](before), *ecs.Resource[New](w) = old, *p.Prefab()[0].Pointer().(*New)
	if err := load(w, saved(t, before)); err != nil {
		equal(t, "its kind", errors.Is(err, ecs.ErrUnknownType), true)
		equal(t, "nothing has changed", w.Len() == 0 && reflect.DeepEqual(*ecs.Resource[New](w), prefab), true)
		return got, err
	}
	got = *ecs.NewAccessor[New](w).Get(e)
	equal(t, "the resource is like the component", reflect.DeepEqual(*ecs.Resource[New](w), got), true)
	return got, nil
}

func patchesTo[Old, New any](t *testing.T, old Old, prefab, want New) {
	t.Helper()
	if got, err := patched(t, old, prefab); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v loaded as %+v with the error %v, want %+v", old, got, err, want)
	}
}

func TestAnAddedFieldHasThePrefabsValue(t *testing.T) {
	type gauge struct{ Points, Max int }
	patchesTo(t, Health{3}, gauge{10, 10}, gauge{3, 10})
	patchesTo(t, Health{}, gauge{10, 10}, gauge{0, 10})
	patchesTo(t, [1]int{3}, [2]int{10, 10}, [2]int{3, 10})
	patchesTo(t, [1]byte{3}, [2]byte{10, 10}, [2]byte{3, 10})
	patchesTo(t, []Health{{3}, {4}}, []gauge{{10, 10}}, []gauge{{3, 10}, {4, 0}})
	patchesTo(t, map[int]Health{1: {3}, 2: {4}}, map[int]gauge{2: {10, 10}}, map[int]gauge{1: {3, 0}, 2: {4, 10}})

	type before struct {
		Name      string
		Few, Many Health
		Quiet     int       `cbor:",omitempty"`
		When      time.Time `cbor:",omitzero"`
	}
	type after struct {
		Name  string
		Few   *gauge `ecs:"owned"`
		Many  struct{ gauge }
		Quiet int       `cbor:",omitempty"`
		When  time.Time `cbor:",omitzero"`
		Items []int     `cbor:",omitempty"`
	}
	prefab := after{"new", &gauge{10, 11}, struct{ gauge }{gauge{12, 13}}, 14, time.Unix(1, 0), []int{15}}
	patchesTo(t, before{Name: "old", Few: Health{1}, Many: Health{2}}, prefab,
		after{Name: "old", Few: &gauge{1, 11}, Many: struct{ gauge }{gauge{2, 13}}, Items: []int{15}})
}

func TestPackedValuesOpenInATypeThatHasChanged(t *testing.T) {
	type before struct {
		On     bool
		Small  int8
		Count  uint16
		X      float32
		Target ecs.Entity
		Pair   [2]int
	}
	type after struct {
		Pair   []int16
		Target ecs.Entity
		X      float64
		Count  float32
		Small  int64
		On     bool
	}
	e := ecs.NewWorld().Spawn()
	patchesTo(t, before{true, -128, math.MaxUint16, 1.5, e, [2]int{-1, 2}}, after{}, after{[]int16{-1, 2}, e, 1.5, math.MaxUint16, -128, true})
	_, err := patched(t, Health{300}, struct{ Points int8 }{})
	fails(t, err, "Points", "overflows")
	_, err = patched(t, Health{1}, struct{ Points string }{})
	fails(t, err, "Points", "does not fit")
}

func TestAFieldThatMayHaveBeenRenamedIsAnErrorUntilTheGameSays(t *testing.T) {
	_, err := patched(t, Health{3}, struct{ Life int32 }{10})
	fails(t, err, "Points", "Life", `cbor:"Points"`, `ecs:"removed=Points"`)
	_, err = patched(t, struct{ All []Label }{[]Label{{"a"}}}, struct{ All []struct{ Caption string } }{})
	fails(t, err, ".All", "Text", "Caption")

	type renamed struct {
		Life int32 `cbor:"Points"`
	}
	type replaced struct {
		_    struct{} `ecs:"removed=Points"`
		Life int32
	}
	type cached struct {
		Points int `cbor:"-"`
		Life   int32
	}
	patchesTo(t, Health{3}, renamed{10}, renamed{3})
	patchesTo(t, Health{3}, replaced{Life: 10}, replaced{Life: 10})
	patchesTo(t, Health{3}, cached{Life: 10}, cached{Life: 10})
	patchesTo(t, Health{3}, Label{"another kind"}, Label{"another kind"})
}

func TestAPoolsEntitiesGainWhatItsPrefabHasButNotWhatTheyLostInPlay(t *testing.T) {
	old, _, ships := fleet(t, 3, pools.Config{})
	ecs.NewAccessor[Velocity](old).Remove(ships[0])
	ecs.NewAccessor[Health](old).Set(ships[1], Health{1})
	stranger := old.Spawn(moving...)
	w := ecs.NewWorld()
	newPool(t, w, "ship", append(ecs.Prefab{
		ecs.Value(Health{10}), ecs.Spare[Frozen](), ecs.Spare[Label](), ecs.Value(Label{"new"}), ecs.Value(Bag{[]int{7}}),
	}, moving...), pools.Config{})
	ok(t, load(w, saved(t, old)))
	ok(t, w.CheckInvariants())
	for e, want := range map[ecs.Entity]string{
		ships[0]: "Bag{[7]}Health{10}Label{new}Position{0 0}",
		ships[1]: "Bag{[7]}Health{1}Label{new}Position{1 0}Velocity{1 0}",
		ships[2]: "Bag{[7]}Health{10}Label{new}Position{2 0}Velocity{1 0}",
		stranger: "Position{0 0}Velocity{1 0}",
	} {
		equal(t, "components", componentsText(w, e), want)
	}
}

func TestAnAddedResourceKeepsItsValueButOneMadeInPlayIsZeroAgain(t *testing.T) {
	file, w := saved(t, ecs.NewWorld()), ecs.NewWorld()
	ecs.Resource[Health](w).Points = 1000
	s := ecs.NewSchedule(w, time.Second)
	s.Add("play", ecs.SystemFunc(func(tick ecs.Tick) {
		if tick.N == 0 {
			ecs.Resource[Label](w).Text = "in play"
			return
		}
		ecs.Resource[Position](w).X = 5 // as a menu sets the game up
		ok(t, load(w, file))
	}))
	s.Tick()
	s.Tick()
	ecs.Resource[Velocity](w).X = 1
	ok(t, load(w, file))
	equal(t, "set up", [2]any{*ecs.Resource[Health](w), *ecs.Resource[Position](w)}, [2]any{Health{1000}, Position{X: 5}})
	equal(t, "made in play", [2]any{*ecs.Resource[Label](w), *ecs.Resource[Velocity](w)}, [2]any{Label{}, Velocity{}})
}

func TestAFormat2SaveTakesWhatItCanTellIsNewFromThePrefab(t *testing.T) {
	type health struct {
		Points, Max int
		Optional    int `cbor:",omitempty"`
	}
	file, err := os.ReadFile("testdata/game.v2")
	ok(t, err)
	w := ecs.NewWorld()
	ecs.Register[health](w, ecs.SaveAs("github.com/respawn-ecs/respawn/ecs_test.Health"))
	ecs.Register[Label](w)
	ecs.Register[Frozen](w)
	ecs.Register[Odd](w)
	ecs.Register[Dice](w)
	_, _, _ = ecs.RelationOf[Likes](w), ecs.RelationOf[Trail](w), ecs.RelationOf[Needs](w)
	newPool(t, w, "spark", ecs.Prefab{ecs.Value(health{-1, 10, 10}), ecs.Value(Position{})}, pools.Config{})
	ecs.Resource[Velocity](w).X = 1
	ok(t, load(w, file))
	for _, row := range ecs.NewQuery1[health](w, ecs.Without[Position](), ecs.IncludeDisabled()).All() {
		equal(t, "Points, Max and Optional", row.Get().Points >= 0 && row.Get().Max == 10 && row.Get().Optional == 0, true)
	}
	equal(t, "gained, which may have been removed", ecs.NewQuery1[Position](w, ecs.IncludeDisabled()).Count(), 0)
	equal(t, "a resource, which may have been zero", *ecs.Resource[Velocity](w), Velocity{})
	equal(t, "some were loaded", w.Len() > 0, true)
}

func TestTextThatIsCutInALetterIsSavedAsValidCBOR(t *testing.T) {
	type note struct {
		Text string
		Keys map[string]*ecs.Pool
	}
	cut := "é"[:1]
	setUp := func() (*ecs.World, *ecs.Pool, *ecs.Reader[Label]) {
		w := ecs.NewWorld()
		ecs.Register[note](w, ecs.SaveAs(cut))
		return w, newPool(t, w, cut, ecs.Prefab{ecs.Value(note{})}, pools.Config{}), ecs.EventsOf[Label](w).NewReader(cut)
	}
	old, p, _ := setUp()
	e, _ := ecs.NewSpawner1[note](p).Spawn(note{cut, map[string]*ecs.Pool{cut: p}})
	ecs.EventsOf[Label](old).Send(Label{cut})
	file := saved(t, old)
	contents, err := savefile.Read(bytes.NewReader(file))
	ok(t, err)
	strict, err := cbor.DecOptions{MapKeyByteString: cbor.MapKeyByteStringAllowed}.DecMode()
	ok(t, err)
	for _, item := range [][]byte{file[24:], contents.Tables[0].Columns[0].Data.Bytes, contents.Events[0].Data.Bytes} {
		_, err := strict.UnmarshalFirst(item, new(any))
		ok(t, err)
	}
	w, pool, reader := setUp()
	ok(t, load(w, file))
	got := ecs.NewAccessor[note](w).Get(e)
	equal(t, "the note", got.Text == cut && got.Keys[cut] == pool, true)
	for label := range reader.All() {
		cut = cut[len(label.Text):]
	}
	equal(t, "left unread", cut, "")
}

func TestAFailedLoadDoesNotEndTheSetUp(t *testing.T) {
	type gold struct{ N int }
	file, w := saved(t, ecs.NewWorld()), ecs.NewWorld()
	fails(t, load(w, file[:len(file)-1]), "cut short")
	ecs.Resource[gold](w).N = 1000
	ok(t, load(w, file))
	equal(t, "a new resource", ecs.Resource[gold](w).N, 1000)
}
