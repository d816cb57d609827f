package ecs

import (
	"github.com/respawn-ecs/respawn/ecs/internal/archestore"
	"github.com/respawn-ecs/respawn/ecs/internal/savefile"
	"github.com/respawn-ecs/respawn/ecs/internal/table"
)

// The limits of one world, beside [pools.MaxSize] entities and [pools.MaxBytes]
// for one column. A call that returns an error reports a limit as [ErrLimit], a
// pool's spawn returns false, and any other call panics.
const (
	// MaxComponentTypes is 239: Arche's 240, less the column of row owners.
	MaxComponentTypes = archestore.MaxComponents
	// MaxResourceTypes is Arche's limit, 256.
	MaxResourceTypes = archestore.MaxResources
	// MaxArchetypes is the most distinct sets of component types, 32,768.
	MaxArchetypes = table.MaxTables
	// MaxSpares is the most spare components in a prefab, 15.
	MaxSpares = table.MaxSpares
	// MaxPools is the most entity pools.
	MaxPools = 1<<16 - 1
	// MaxSaveSize is the largest save, 1 GiB.
	MaxSaveSize = savefile.MaxSize
)
