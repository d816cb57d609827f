// Package browsertest plays the demo's page and works the inspector's in Chromium.
// It is a module of its own, so that no game depends on the browser's driver.
package browsertest
