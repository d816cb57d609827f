package layout

// Addresses is a set for a walk to note what it has passed. It is emptied in one
// step, and allocates only past its high-water mark. The zero value is empty.
type Addresses struct {
	slots []addressSlot // open addressing; the length is 0 or a power of two
	count int
	round uint64 // a slot is in use if its own is one more
}

type addressSlot struct {
	address uintptr
	round   uint64
}

// Clear empties the set.
func (s *Addresses) Clear() { s.round, s.count = s.round+1, 0 }

// Add reports whether the address is new.
func (s *Addresses) Add(address uintptr) bool {
	if 2*s.count >= len(s.slots) {
		s.grow()
	}
	for i := uint64(address) * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		slot := &s.slots[i&uint64(len(s.slots)-1)]
		if slot.round != s.round+1 {
			*slot, s.count = addressSlot{address, s.round + 1}, s.count+1
			return true
		}
		if slot.address == address {
			return false
		}
	}
}

func (s *Addresses) grow() {
	old := s.slots
	s.slots, s.count = make([]addressSlot, max(16, 2*len(old))), 0
	for _, slot := range old {
		if slot.round == s.round+1 {
			s.Add(slot.address)
		}
	}
}
