package codec_test

import (
	"image/color"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/respawn-ecs/respawn/ecs/internal/codec"
)

func TestTextGivesItsValueOrChangesNothing(t *testing.T) {
	type level int16
	for _, c := range []struct {
		want    any
		right   []string
		refused []string
	}{
		{level(100), []string{"100", " 0100 ", "+100", "0x64", "100.00", "1e2"}, []string{"", "100.000", "100.5", "1e5", "1,000", "inf", "nan"}},
		{uint64(math.MaxUint64), []string{"18446744073709551615"}, []string{"-1", "18446744073709551615.0"}},
		{float32(4), []string{"4", "4.000", "0.4e1"}, []string{"1e39", "1e-60", "4,0"}},
		{true, []string{"true", "TRUE"}, []string{"yes"}},
		{90 * time.Second, []string{"90s", "1m30s"}, []string{"90"}},
		{color.NRGBA{R: 255, A: 128}, []string{"#ff000080", "FF000080"}, []string{"#f008", "red"}},
		{color.RGBA{R: 128, A: 128}, []string{"#ff000080", "{128 0 0 128}"}, []string{"{256 0 0 0}", "{1 2}"}},
	} {
		typ := reflect.TypeOf(c.want)
		for _, text := range c.right {
			if v := reflect.New(typ).Elem(); codec.For(typ).Set(v, text) != nil || v.Interface() != c.want {
				t.Errorf("%q gave the %v %v, want %v", text, typ, v, c.want)
			}
		}
		for _, text := range c.refused {
			if v := reflect.New(typ).Elem(); codec.For(typ).Set(v, text) == nil || !v.IsZero() {
				t.Errorf("%q gave the %v %v, want an error", text, typ, v)
			}
		}
	}
}

func TestEveryRGBAComesBackFromItsText(t *testing.T) {
	c := codec.For(reflect.TypeFor[color.RGBA]())
	for n := range 1 << 16 {
		var got color.RGBA
		want := color.RGBA{G: uint8(n), A: uint8(n >> 8)}
		text := c.Show(reflect.ValueOf(want))
		if err := c.Set(reflect.ValueOf(&got).Elem(), text); err != nil || got != want {
			t.Fatalf("%v is shown as %s, which gives %v, %v", want, text, got, err)
		}
	}
}
