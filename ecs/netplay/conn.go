package netplay

// MaxPacket is the most bytes in a packet. It fits in one QUIC datagram on any path.
const MaxPacket = 1100

// Conn carries packets between a session and a relay. It may lose, repeat and reorder
// them, but not change them. No method may wait, and one goroutine calls them at a time.
type Conn interface {
	// Send must not keep packet. It drops one that it has no room for.
	Send(packet []byte) error
	// Receive copies the next packet that has arrived into buffer, which holds MaxPacket
	// bytes, and returns its length, or 0 if there is none. It returns an error once the
	// connection has ended and all that arrived has been taken.
	Receive(buffer []byte) (int, error)
	Close() error
}
