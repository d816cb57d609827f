// Package netplay plays a game online, with rollback.
package netplay
