package savefile

// Schedule is how far one schedule has come. The zero value has never ticked.
type Schedule struct {
	Systems []System `cbor:"systems"` // never written once made, so copies share it
	// Done is how many of them have run in a tick that is not finished, and Depth is
	// how many unfinished ticks that one lies within.
	Done  int `cbor:"done,omitempty"`
	Depth int `cbor:"depth,omitempty"`

	// Ticks starts at the world's count, and then rises with this schedule's ticks alone.
	Ticks uint64 `cbor:"ticks,omitempty"`
	Begun bool   `cbor:"begun,omitempty"`
	// Lag is how far Ticks was behind the world's count when its last tick began, and
	// Gap is how many ticks of other schedules came between that one and the one before.
	Lag uint64 `cbor:"lag,omitempty"`
	Gap uint64 `cbor:"gap,omitempty"`
	// Period is the longest of any Every that has had a turn in it.
	Period uint64 `cbor:"period,omitempty"`
}

// System names one system of a schedule.
type System struct {
	Name string `cbor:"name"`
	Nth  int    `cbor:"nth,omitempty"` // tells those of one name apart
}

// Sent is how many events of one type have been sent.
type Sent struct {
	Type   string `cbor:"type"`
	Count  uint64 `cbor:"count"`
	Recent uint64 `cbor:"recent,omitempty"` // of the pending, those since the last tick ended
	Late   []Late `cbor:"late,omitempty"`
}

// Late is a reader that has left events unread, or has missed some.
type Late struct {
	Reader string `cbor:"reader"`
	Ticks  uint64 `cbor:"ticks,omitempty"` // in which events were sent since it last read
	Missed uint64 `cbor:"missed,omitempty"`
}
