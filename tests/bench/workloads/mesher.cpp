// TetGen: a Delaunay mesh of points in a cube, and a refined mesh of the cube. usage: mesher ROUNDS
#define TETLIBRARY
#include <mutex>
#include <random>
#include <tetgen.h>

// TetGen works out its constants in global variables at each call, which two threads cannot share.
extern "C" void __real__Z9exactinitiiiddd(int, int, int, double, double, double);
extern "C" void __wrap__Z9exactinitiiiddd(int verbose, int inexact, int unfiltered, double, double,
                                          double)
{
    static std::once_flag once;
    std::call_once(once, __real__Z9exactinitiiiddd, verbose, inexact, unfiltered, 1, 1, 1);
}

static void add_points(tetgenio &in, int count)
{
    std::minstd_rand random;
    in.numberofpoints = count;
    in.pointlist = new double[3UL * count];
    for (int i = 0; i < 3 * count; i++)
        in.pointlist[i] = i < 24 ? (i / 3 >> i % 3) & 1 : double(random()) / random.max();
}

static void add_faces(tetgenio &in)
{
    static const int corners[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                      {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    in.numberoffacets = 6;
    in.facetlist = new tetgenio::facet[6];
    for (int i = 0; i < 6; i++) {
        const int *own = corners[i];
        auto *face = new tetgenio::polygon[1]{{new int[4]{own[0], own[1], own[2], own[3]}, 4}};
        in.facetlist[i] = {face, 1, nullptr, 0};
    }
}

static int mesh(std::string switches, tetgenio &in)
{
    tetgenio out;
    tetrahedralize(switches.data(), &in, &out);
    return out.numberoftetrahedra;
}

int main(int argc, char **argv)
{
    tetgenio cloud, cube;
    add_points(cloud, 10000);
    add_points(cube, 8);
    add_faces(cube);
    long sum = 0;
    for (long round = argc > 1 ? strtol(argv[1], nullptr, 10) : 1; round > 0; round--)
        sum += mesh("Q", cloud) + mesh("Qpq1.4a0.0001", cube);
    printf("%ld\n", sum);
    return 0;
}
