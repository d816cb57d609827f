package components

// Legend says what the tiles of its entity's [TileLayer] are, such as ladders or
// lava. Package tiled gives one to each tile layer, and its Tiles reads them.
type Legend struct {
	_ struct{}
	// Name is the layer's.
	Name string
	// Tiles goes as the layer's Tiles does, and may be shorter.
	Tiles []TileKind
}

// TileKind is the class and the properties of a tile. The properties' names are in lower case.
type TileKind struct {
	_          struct{}
	Class      string            `cbor:",omitempty"`
	Properties map[string]string `cbor:",omitempty"`
}
