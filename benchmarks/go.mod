module github.com/respawn-ecs/respawn/benchmarks

go 1.26.0

require (
	github.com/akmonengine/volt v1.7.0
	github.com/hajimehoshi/ebiten/v2 v2.10.6
	github.com/jakecoffman/cp/v2 v2.4.0
	github.com/mlange-42/arche v0.15.3
	github.com/mlange-42/ark v0.8.1
	github.com/yohamta/donburi v1.15.7
	gonum.org/v1/plot v0.17.0
)

require (
	github.com/fxamacker/cbor/v2 v2.10.0 // indirect
	github.com/zeebo/xxh3 v1.1.0 // indirect
	golang.org/x/image v0.45.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

require (
	codeberg.org/go-fonts/liberation v0.5.0 // indirect
	codeberg.org/go-latex/latex v0.2.0 // indirect
	codeberg.org/go-pdf/fpdf v0.11.1 // indirect
	git.sr.ht/~sbinet/gg v0.7.0 // indirect
	github.com/ajstarks/svgo v0.0.0-20211024235047-1546f124cd8b // indirect
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/golang/freetype v0.0.0-20170609003504-e2365dfdc4a0 // indirect
	github.com/klauspost/cpuid/v2 v2.2.10 // indirect
	github.com/respawn-ecs/respawn v0.0.0
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/sync v0.25.0 // indirect
)

replace github.com/respawn-ecs/respawn => ../
