package report

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// column is one number or text in the JSON of a row, under its path, as in
// errors.gram.heic or eigenvalues.0. Its value is invalid where the JSON has none.
type column[Row any] struct {
	name  string
	value func(*Row) reflect.Value
}

// columnsOf flattens rows by their JSON tags, so that a new field of a result
// is a new column. Optional fields that no row has get none.
func columnsOf[Row any](rows []Row) []column[Row] {
	root := column[Row]{value: func(row *Row) reflect.Value { return reflect.ValueOf(row).Elem() }}
	return root.flatten(rows, reflect.TypeFor[Row]())
}

func (c column[Row]) flatten(rows []Row, t reflect.Type) (columns []column[Row]) {
	switch {
	case t.Kind() == reflect.Pointer:
		return c.part("", reflect.Value.Elem).flatten(rows, t.Elem())
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			optional, index := options != "", field.Index[0]
			part := c.part(name, func(v reflect.Value) reflect.Value {
				if v = v.Field(index); optional && v.IsZero() {
					return reflect.Value{}
				}
				return v
			})
			if name != "-" && field.IsExported() && (!optional || part.isUsed(rows)) {
				columns = append(columns, part.flatten(rows, field.Type)...)
			}
		}
	case t.Kind() == reflect.Map:
		for _, name := range c.keys(rows) {
			key := reflect.ValueOf(name)
			part := c.part(name, func(v reflect.Value) reflect.Value { return v.MapIndex(key) })
			columns = append(columns, part.flatten(rows, t.Elem())...)
		}
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.String:
		for k := range c.length(rows) {
			part := c.part(strconv.Itoa(k), func(v reflect.Value) reflect.Value {
				if k >= v.Len() {
					return reflect.Value{}
				}
				return v.Index(k)
			})
			columns = append(columns, part.flatten(rows, t.Elem())...)
		}
	default:
		columns = append(columns, c)
	}
	return columns
}

// part returns the column that pick takes out of c.
func (c column[Row]) part(name string, pick func(reflect.Value) reflect.Value) column[Row] {
	return column[Row]{strings.Trim(c.name+"."+name, "."), func(row *Row) reflect.Value {
		v := c.value(row)
		if !v.IsValid() {
			return v
		}
		return pick(v)
	}}
}

func (c column[Row]) isUsed(rows []Row) bool {
	for k := range rows {
		if c.value(&rows[k]).IsValid() {
			return true
		}
	}
	return false
}

func (c column[Row]) keys(rows []Row) []string {
	keys := map[string]bool{}
	var name string
	key := reflect.ValueOf(&name).Elem()
	for k := range rows {
		if v := c.value(&rows[k]); v.IsValid() {
			for entries := v.MapRange(); entries.Next(); {
				key.SetIterKey(entries)
				keys[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

func (c column[Row]) length(rows []Row) (longest int) {
	for k := range rows {
		if v := c.value(&rows[k]); v.IsValid() {
			longest = max(longest, v.Len())
		}
	}
	return longest
}
