module github.com/respawn-ecs/respawn

go 1.26

require (
	github.com/BurntSushi/toml v1.6.0
	github.com/fxamacker/cbor/v2 v2.10.0
	github.com/mlange-42/arche v0.15.3
	github.com/natefinch/atomic v1.0.1
	pgregory.net/rapid v1.3.0
)

require github.com/x448/float16 v0.8.4 // indirect
