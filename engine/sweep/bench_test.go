package sweep

import "testing"

func BenchmarkSmallRuns(b *testing.B) {
	plan := parse(b, "n = 1000\nreplicates = 100")
	b.ReportAllocs()
	for b.Loop() {
		execute(b, plan, b.TempDir(), Options{})
	}
}
