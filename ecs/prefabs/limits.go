package prefabs

import (
	"fmt"

	"github.com/respawn-ecs/respawn/ecs"
	"github.com/respawn-ecs/respawn/pools/core/tomlfile"
)

const (
	maxKeys      = 1 << 16
	maxKeyLength = 512 // with the keys of the tables that it lies in
	maxTables    = 4096
	maxChain     = 32      // tables in a line of extends
	maxValues    = 1 << 18 // counting each again for every table that inherits it
	maxMemory    = 1 << 30
)

var fileLimits = tomlfile.Limits{Keys: maxKeys, KeyBytes: maxKeyLength, Errorf: limitf}

func limitf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ecs.ErrLimit, fmt.Sprintf(format, args...))
}

// allowance is what a file may still ask for.
type allowance struct{ values, bytes int64 }

func (a *allowance) spend(values int, bytes int64) error {
	a.values, a.bytes = a.values-int64(values), a.bytes-bytes
	switch {
	case a.values < 0:
		return limitf("the file holds more than %d values, counting those that tables inherit", maxValues)
	case a.bytes < 0:
		return limitf("the file asks for more than 1 GiB of memory; lower a warm, or shorten an array")
	}
	return nil
}
