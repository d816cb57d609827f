package tiled

import (
	"slices"
	"strings"
)

// Option changes how [Load] and [LoadFile] read a map.
type Option func(*rules)

// rules is what a game has said, beyond the map, about what is solid.
type rules struct{ solidLayers, solidProperties []string }

// SolidLayer makes every tile or object of the layers with this name solid, in any letter
// case, as if they had the property "solid". It may name a group.
func SolidLayer(name string) Option {
	return func(r *rules) { r.solidLayers = append(r.solidLayers, strings.TrimSpace(name)) }
}

// SolidProperty gives the property "solid" another name as well, such as "collides".
func SolidProperty(name string) Option {
	return func(r *rules) { r.solidProperties = append(r.solidProperties, strings.TrimSpace(name)) }
}

func newRules(options []Option) (r rules) {
	r.solidProperties = []string{"solid"}
	for _, option := range options {
		option(&r)
	}
	return r
}

func (r *rules) saysSolid(p Properties) bool { return slices.ContainsFunc(r.solidProperties, p.Bool) }

func (r *rules) namesSolid(layer *element) bool {
	name := strings.TrimSpace(layer.text("name"))
	return slices.ContainsFunc(r.solidLayers, func(solid string) bool { return strings.EqualFold(solid, name) })
}

// saysOpen reports whether p has "solid", and it is not true.
func (r *rules) saysOpen(p Properties) bool {
	return !r.saysSolid(p) && slices.ContainsFunc(r.solidProperties, func(name string) bool { return p.Text(name) != "" })
}

// solidity is what the map says of a tile or an object.
type solidity struct {
	solid  bool // it is a wall, even with no collision shapes
	open   bool // its collision shapes make no wall
	oneWay bool
}

func (r *rules) solidityOf(own Properties, layer style) (s solidity) {
	s.open = r.saysOpen(own) || r.saysOpen(layer.properties)
	s.oneWay = own.Bool("oneway") || layer.properties.Bool("oneway")
	s.solid = layer.solid || r.saysSolid(own) || r.saysSolid(layer.properties) || s.oneWay && !s.open
	s.open = s.open && !s.solid
	return s
}
