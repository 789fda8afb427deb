package host

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A cgroup is the directory of one control group.
type cgroup struct {
	system
	dir string
	v2  bool
}

// cgroups lists the process's group for a controller, and its ancestors. A container may
// mount its own group as the root and yet name it by the host's path. Then the deeper
// directories do not exist and set no limit, and the root sets the right one.
func (s system) cgroups(controller string) []cgroup {
	var leaf, mount string
	var v2 bool
	for line := range strings.Lines(s.read("proc/self/cgroup")) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, name, _ := strings.Cut(rest, ":")
		if slices.Contains(strings.Split(controllers, ","), controller) {
			leaf, mount, v2 = name, "sys/fs/cgroup/"+controller, false
			break
		}
		if controllers == "" {
			leaf, mount, v2 = name, "sys/fs/cgroup", true
		}
	}
	if mount == "" {
		return nil
	}
	var groups []cgroup
	for dir := path.Join("/", leaf); ; dir = path.Dir(dir) {
		groups = append(groups, cgroup{s, path.Join(mount, dir), v2})
		if dir == "/" {
			return groups
		}
	}
}

// cpus is the group's quota in cores, rounded up, or 0 if it has none.
func (g cgroup) cpus() int64 {
	var quota, period string
	if g.v2 {
		quota, period, _ = strings.Cut(g.file("cpu.max"), " ")
	} else if quota = g.file("cpu.cfs_quota_us"); number(quota) > 0 {
		period = g.file("cpu.cfs_period_us")
	}
	q, p := number(quota), number(period)
	if p == 0 {
		return 0
	}
	return (q + p - 1) / p
}

// room is the group's memory limit less what the kernel cannot reclaim, or 0 if it has none.
func (g cgroup) room() int64 {
	const unlimited = 1 << 62 // version 1 writes a number near 2⁶³
	files, held := []string{"memory.limit_in_bytes"}, []string{"total_rss", "total_shmem"}
	if g.v2 {
		files, held = []string{"memory.max", "memory.high"}, []string{"anon", "shmem"}
	}
	room := Limit{Value: unlimited}
	for _, name := range files {
		room.tighten(number(g.file(name)), name)
	}
	if room.Value == unlimited {
		return 0
	}
	stat := g.file("memory.stat")
	for _, key := range held {
		room.Value -= field(stat, key)
	}
	return max(room.Value, 1)
}

func (g cgroup) file(name string) string { return g.read(path.Join(g.dir, name)) }

// read is empty for a file that is missing or unreadable.
func (s system) read(name string) string {
	data, _ := fs.ReadFile(s.root, name)
	return strings.TrimSpace(string(data))
}

// field is the number that follows key at the start of a line, or 0.
func field(text, key string) int64 {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, key) {
			continue
		}
		if words := strings.Fields(line); len(words) > 1 && words[0] == key {
			return number(words[1])
		}
	}
	return 0
}
