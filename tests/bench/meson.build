executable('library_merge', 'library_merge.c', dependencies: public_dependencies[usual_kind])
