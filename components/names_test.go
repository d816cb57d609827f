package components_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/respawn-ecs/respawn/components"
	"github.com/respawn-ecs/respawn/ecs"
)

func TestRegisterMakesTheStockTypesKnownByName(t *testing.T) {
	w := ecs.NewWorld()
	before := w.Checksum()
	components.Register(w)
	components.Register(w)
	for name := range strings.FieldsSeq(`Animation Attachment Blend Bounded Camera CameraTarget Character Collider Emitter Gravity
		Legend Lifetime Parallax Polygon Position Rotation Solid Sprite Swept TileLayer Velocity Walls`) {
		if typ, err := w.TypeNamed(name); err != nil || typ.Name() != name {
			t.Errorf("%s: got %v, %v", name, typ, err)
		}
	}
	if w.Checksum() != before {
		t.Error("the checksum changed")
	}
}

func TestAnEdgePrintsAsItsName(t *testing.T) {
	if got := fmt.Sprint(components.Despawn, components.Wrap, components.Bounce, components.Edge(3)); got != "Despawn Wrap Bounce Edge(3)" {
		t.Error(got)
	}
}

func TestEdgesImagesAndCellsAreStoredAsNumbers(t *testing.T) {
	var v struct {
		E components.Edge
		I components.Image
		C components.Cell
	}
	const text = `{"E":2,"I":3,"C":4}`
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	asJSON, _ := json.Marshal(v)
	asCBOR, _ := cbor.Marshal(v)
	if string(asJSON) != text || string(asCBOR) != "\xa3\x61E\x02\x61I\x03\x61C\x04" {
		t.Errorf("got %s and %q", asJSON, asCBOR)
	}
}
