module github.com/respawn-ecs/respawn/docs

go 1.26.0

require (
	github.com/jakecoffman/cp/v2 v2.4.0
	github.com/mlange-42/arche-serde v0.2.1
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/coder/websocket v1.8.15 // indirect
	github.com/ebitengine/oto/v3 v3.5.0 // indirect
	github.com/fxamacker/cbor/v2 v2.10.0 // indirect
	github.com/hajimehoshi/ebiten/v2 v2.10.6 // indirect
	github.com/hajimehoshi/go-mp3 v0.3.4 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/mlange-42/arche v0.15.3 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/tphakala/go-wav v1.1.1 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/image v0.45.0 // indirect
	golang.org/x/net v0.64.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

require (
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/jfreymuth/pulse v0.1.3 // indirect
	github.com/jfreymuth/vorbis v1.0.2 // indirect
	github.com/klauspost/cpuid/v2 v2.2.10 // indirect
	github.com/respawn-ecs/respawn v0.0.0
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/sync v0.25.0 // indirect
)

replace github.com/respawn-ecs/respawn => ../
