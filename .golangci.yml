version: "2"

run:
  allow-serial-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^cmd/|^bench/peers/|gen/|_test\.go$)
        linters: [forbidigo]
      - path: _test\.go$
        linters: [unparam]
      - path: gen/ # avo's operands read as assembly
        text: dot-imports
  settings:
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|log\..*|os\.(Exit|Stdout|Stderr))$
          msg: library calls return errors and never print
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Data flows one way: model → graph → eigen → estimate → result → sweep → report.
      rules:
        cgo:
          list-mode: lax
          files: ["$all", "!**/kernels/lapack/*", "!$test"]
          deny:
            - {pkg: gonum.org/v1/netlib, desc: "only kernels/lapack uses cgo"}
        kernels:
          list-mode: lax
          files: ["**/kernels/**", "!$test"]
          deny: [{pkg: example.com/rggbench, desc: "kernels import nothing of the engine"}]
          allow:
            - example.com/rggbench/kernels
        leaves:
          list-mode: lax
          files: ["**/engine/{host,input,pages,result,sched,stats}/**", "!$test"]
          deny: [{pkg: example.com/rggbench, desc: "this package is a leaf"}]
          allow:
            - example.com/rggbench/engine/input
        model:
          list-mode: lax
          files: ["**/engine/model/**", "!$test"]
          deny: [{pkg: example.com/rggbench, desc: "the model comes first"}]
          allow:
            - example.com/rggbench/engine/input
            - example.com/rggbench/engine/pages
            - example.com/rggbench/engine/sched
            - example.com/rggbench/kernels
        theory:
          list-mode: lax
          files: ["**/engine/theory/**", "!$test"]
          deny: [{pkg: example.com/rggbench, desc: "theory needs only the model"}]
          allow:
            - example.com/rggbench/engine/input
            - example.com/rggbench/engine/model
            - example.com/rggbench/engine/pages
            - example.com/rggbench/engine/sched
            - example.com/rggbench/kernels
        graph:
          list-mode: lax
          files: ["**/engine/graph/**", "!$test"]
          deny: [{pkg: example.com/rggbench, desc: "a graph needs only the model"}]
          allow:
            - example.com/rggbench/engine/input
            - example.com/rggbench/engine/model
            - example.com/rggbench/engine/pages
            - example.com/rggbench/engine/sched
            - example.com/rggbench/kernels
        graphio:
          list-mode: lax
          files: ["**/engine/graphio/**", "!$test"]
          deny: [{pkg: example.com/rggbench, desc: "file formats know nothing of solvers"}]
          allow:
            - example.com/rggbench/engine/graph
            - example.com/rggbench/engine/input
            - example.com/rggbench/engine/model
            - example.com/rggbench/engine/result
            - example.com/rggbench/engine/pages
            - example.com/rggbench/engine/sched
            - example.com/rggbench/kernels
        eigen:
          list-mode: lax
          files: ["**/engine/eigen/**", "!$test"]
          deny: [{pkg: example.com/rggbench, desc: "solvers know nothing of graphs"}]
          allow:
            - example.com/rggbench/engine/input
            - example.com/rggbench/engine/pages
            - example.com/rggbench/engine/sched
            - example.com/rggbench/kernels
        estimate:
          list-mode: lax
          files: ["**/engine/estimate/**", "!$test"]
          deny:
            - {pkg: example.com/rggbench/engine$, desc: "estimators take a graph"}
            - {pkg: example.com/rggbench/engine/graphio, desc: "estimators take a graph"}
        engine:
          list-mode: lax
          files: ["**/engine/**", "!**/engine/{sweep,report}/**", "!$test"]
          deny:
            - {pkg: example.com/rggbench/engine/sweep, desc: "cmd composes these with the engine"}
            - {pkg: example.com/rggbench/engine/report, desc: "cmd composes these with the engine"}
        sweep:
          list-mode: lax
          files: ["**/engine/sweep/**", "!$test"]
          deny:
            - {pkg: example.com/rggbench/engine/report, desc: "reports read sweeps"}
        library:
          list-mode: lax
          files: ["**/engine/**", "!$test"]
          deny:
            - {pkg: example.com/rggbench/bench, desc: "these stand above the engine"}
            - {pkg: example.com/rggbench/cmd, desc: "these stand above the engine"}
