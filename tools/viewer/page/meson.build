# Each script comes after those that it imports.
bundle = custom_target(
  input: ['page.html', 'style.css', 'data.js', 'units.js', 'dom.js', 'state.js', 'tasks.js',
    'selection.js', 'controls.js', 'table.js', 'columns.js', 'tree.js', 'surface.js', 'flames.js',
    'events.js', 'lanes_paint.js', 'lanes.js', 'graph.js', 'matrix.js', 'overview.js',
    'timeline_view.js', 'flames_view.js', 'functions_view.js', 'source_view.js',
    'imbalance_view.js', 'regions_view.js', 'diff_view.js', 'main.js'],
  output: 'page.html',
  command: [python, files('../bundle.py'), '@OUTPUT@', '@INPUT@'],
)
page = custom_target(input: bundle, output: 'page.html.h',
  command: [python, embed_script, 'page', '@INPUT@', '@OUTPUT@'],
)
