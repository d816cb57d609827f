// Package local opens the ports of the runner's servers.
package local

import (
	"net"
	"strings"
)

// Listen listens at an address such as 8080, :8080 or 0.0.0.0:8080. With no host
// it is on loopback, so that other machines reach it only when that is asked for.
func Listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	return net.Listen("tcp", address)
}
