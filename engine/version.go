package engine

import (
	"runtime/debug"
	"sync"
)

const modulePath = "example.com/rggbench"

// Version returns the version of this module that Go recorded in the program, or "devel".
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
})
