package prefabs_test

import (
	"strings"
	"testing"

	"github.com/respawn-ecs/respawn/ecs/prefabs"
)

func TestWatchSaysThatThisPlatformCannot(t *testing.T) {
	if _, err := prefabs.Watch(newWorld(), "testdata/enemies.toml"); err == nil || !strings.Contains(err.Error(), "cannot watch") {
		t.Error(err)
	}
}
